"""Adding and updating people from a table."""
