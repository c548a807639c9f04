"""Trying every move from every place, and keeping what came of it."""
