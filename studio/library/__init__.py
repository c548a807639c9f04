"""The library: its tree, and where each item is used."""
