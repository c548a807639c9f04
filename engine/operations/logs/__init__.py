"""Event logs that people upload: reading them, and what is then done with them."""
