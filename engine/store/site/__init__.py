"""What belongs to a site as a whole: its folder, settings and people."""
