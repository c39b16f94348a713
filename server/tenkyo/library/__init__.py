"""The writer's sources, indexed in the cache folder."""
