"""Where a process's requests spend their time, and its data as files."""
