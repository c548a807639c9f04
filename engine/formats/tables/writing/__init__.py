"""From processes to a table."""
