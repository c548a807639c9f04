"""The first screen, and starting a new process."""
