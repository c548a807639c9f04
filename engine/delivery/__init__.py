"""What happens in the background or outside the database: the worker, mail, webhooks and the file store."""
