"""Versions: the publish review, comparing, restoring, and moving open requests on."""
