"""Changing a draft by what a table says."""
