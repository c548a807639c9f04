"""A process as its file says it: every setting, and the places and references among them."""
