"""Designing on the diagram."""
