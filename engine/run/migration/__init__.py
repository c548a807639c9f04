"""Carrying a request over to another version."""
