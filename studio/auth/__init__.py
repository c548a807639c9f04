"""Sessions, and the pages that need none."""
