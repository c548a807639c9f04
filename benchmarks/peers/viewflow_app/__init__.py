"""Viewflow finds a flow by the Django app that holds it."""
