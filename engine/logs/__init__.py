"""Event logs once they are read: what they hold, and how far they fit a design."""
