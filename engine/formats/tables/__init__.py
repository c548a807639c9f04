"""Transition tables, and the spreadsheets that hold them."""
