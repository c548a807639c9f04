"""The form of one of a request's fields, and of the columns of a table."""
