"""The manual, served with the studio so that it always matches it."""
