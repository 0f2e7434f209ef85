"""Runs: their journal, their steps, their workers and their decisions, and calls of tools."""
