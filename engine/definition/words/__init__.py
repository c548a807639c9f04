"""Parts of a process in a user's words."""
