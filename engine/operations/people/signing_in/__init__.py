"""Passwords, the links that set them, and the sessions that they open."""
