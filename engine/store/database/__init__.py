"""Connections, transactions and the schema, alike on SQLite and PostgreSQL."""
