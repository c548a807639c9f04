"""What every page of one process shares: its header, findings, undo and export."""
