"""From cells to processes. `reader.py` calls the stages in order."""
