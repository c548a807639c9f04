"""Writing a process's tests, and keeping them up to date."""
