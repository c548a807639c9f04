"""A request's data: reading what is given, and working out what follows from it."""
