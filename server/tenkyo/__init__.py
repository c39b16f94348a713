"""Tenkyo checks a draft against its writer's library of sources."""
