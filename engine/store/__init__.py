"""The database: its tables, and the queries that load and save what is in them."""
