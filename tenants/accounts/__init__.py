"""Accounts, with their passwords, sessions and API tokens."""
