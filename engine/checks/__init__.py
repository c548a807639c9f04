"""What is wrong with a process, and how to mend it. Each check is the file named by its code."""
