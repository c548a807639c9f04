"""What an index keeps from growing with the requests: whole pages, in the CPU time of the web process."""
