"""The members of a group, for each value that it is kept per."""
