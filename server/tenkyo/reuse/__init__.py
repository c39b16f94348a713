"""Passages that are close to a source."""
