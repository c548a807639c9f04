"""Diagrams on pages."""
