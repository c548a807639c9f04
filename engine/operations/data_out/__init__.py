"""Requests and their history as files for other tools."""
