"""What can differ between requests, in the classes that the process tells apart."""
