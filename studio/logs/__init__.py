"""An event log: its preview, a first design from it, its figures, and its fit to a design."""
