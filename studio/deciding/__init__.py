"""The forms and timeline of a request. A dry run and a real request use the same ones."""
