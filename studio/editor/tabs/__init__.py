"""The tabs in which a process is designed: a board on the left, and the selected part's form on the right."""
