"""What a site admin sets up and watches over."""
