"""Telling everyone that a restored site is a copy, until an admin makes it the live one."""
