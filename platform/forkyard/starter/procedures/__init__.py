"""Runs: each calls tools in order, and ends at a decision."""
