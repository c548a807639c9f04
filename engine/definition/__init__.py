"""What a process is: the typed model of its file, and its compiled form."""
