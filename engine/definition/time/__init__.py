"""Durations, and the working calendar that some of them count by."""
