"""Giving a real request's history to the step again."""
