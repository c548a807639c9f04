"""Dry runs and scenarios: the step driven by a script, among test people, on a clock of its own."""
