"""What is wrong with a process, and how to mend it."""
