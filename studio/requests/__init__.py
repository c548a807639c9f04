"""Real requests: the inbox, the start form and the request page."""
