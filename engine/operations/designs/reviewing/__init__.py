"""Reviewing a draft: comments, who changed what, and approval by a second admin."""
