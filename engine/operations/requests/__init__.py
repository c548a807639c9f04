"""Real requests: acting on them, opening and finding them, and what the clock and admins do to many at once."""
