"""What Insights keeps so that it need not read every request: all of it follows from the histories."""
