"""Planted faults, on the Tests tab and in the publish review."""
