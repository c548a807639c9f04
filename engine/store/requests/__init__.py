"""Requests in the database: how they are written, read and found."""
