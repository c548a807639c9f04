"""The outbox, workers and stored files."""
