"""What ties a process's fields to each other: calculations, conditions, moving bounds and defaults."""
