"""Changing a design, as forms and imports do."""
