"""Designing a process: the library, drafts, dry runs, checking and publishing."""
