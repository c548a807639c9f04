"""Shared pieces: making one, fitting a process to one, and where one is used."""
