"""Requests, their history and their open work."""
