"""The audit log, the names behind ids, and making the first admin."""
