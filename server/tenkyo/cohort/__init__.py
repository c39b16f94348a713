"""Unusually close pairs among many documents on one subject."""
