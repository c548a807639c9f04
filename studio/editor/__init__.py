"""Designing one process: the page round it, its tabs, and a form for each of its parts."""
