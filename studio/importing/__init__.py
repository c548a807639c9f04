"""Bringing processes in from a file or from pasted cells, after a preview."""
