"""The checks that read a process without running it. Each is the file named by its code."""
