"""Waypost beside other engines, on the same work. The peers run in a venv of their own: two are AGPL."""
