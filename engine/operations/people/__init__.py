"""Accounts, how people sign in to them, and whom they stand for."""
