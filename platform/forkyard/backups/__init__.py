"""Backups: both databases, the stored files and the secret key, in one zip."""
