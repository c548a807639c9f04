"""The change list: what differs between two designs."""
