"""Drafts and the library in their tables."""
