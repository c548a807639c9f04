"""What checks work out on the way to a finding."""
