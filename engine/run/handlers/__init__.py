"""What the step does for each command."""
