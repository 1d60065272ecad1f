"""The event log, kept in SQLite."""
