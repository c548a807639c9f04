"""What a run can cover, and what the tests do."""
