"""Writing a picture as a file, or for a page."""
