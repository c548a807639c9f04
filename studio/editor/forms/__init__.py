"""What the forms of parts are made of: inputs that read and give back settings."""
