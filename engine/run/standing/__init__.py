"""Questions about a request as it stands. None changes it."""
