"""Forkyard: private copies of real operational networks, to break and to repair."""
