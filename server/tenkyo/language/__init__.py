"""Prose to sentences to terms, in Japanese and English."""
