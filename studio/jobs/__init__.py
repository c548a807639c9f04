"""The progress of long work, and its Stop button."""
