"""What exports share, and the formats that are only written."""
