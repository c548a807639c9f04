"""Reviewing a draft: comments, and approval by a second admin."""
