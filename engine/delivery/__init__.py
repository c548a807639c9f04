"""Background work: timers, the outbox, mail and webhooks. Also the file store."""
