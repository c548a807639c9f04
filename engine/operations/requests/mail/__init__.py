"""Telling people that a request waits for them."""
