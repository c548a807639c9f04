"""Real requests and a change of design: replaying them on it, learning from them, and migrating them."""
