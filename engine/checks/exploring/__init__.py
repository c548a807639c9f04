"""The checks that ask what the search found. Each is the file named by its code."""
