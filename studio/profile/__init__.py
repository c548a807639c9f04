"""A person's own details, password, stand-in and API tokens."""
