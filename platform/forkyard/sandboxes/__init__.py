"""Sandboxes: opening and entering them, their quotas, the pool, and replacing their graphs."""
