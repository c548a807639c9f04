"""The site admin's pages: users, mail, webhooks, storage, deliveries and the audit log."""
