"""What each part of a chart looks like, as shapes of a known size."""
