"""Runs, from a failure to a decision."""
