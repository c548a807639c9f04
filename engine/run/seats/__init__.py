"""Who may vote, and what the votes add up to."""
