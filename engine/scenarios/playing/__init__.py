"""Dry runs, and the scenarios that are played in them."""
