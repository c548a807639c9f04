"""A request's events, and what is read from them."""
