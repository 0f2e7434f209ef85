"""The scenarios that ship with Forkyard."""
