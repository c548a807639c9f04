"""The People tab: members, admins, testers, and who can do what."""
