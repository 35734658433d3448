"""Tag readers: ISO 14443-3A, the drivers, and telling when a tag has arrived."""
