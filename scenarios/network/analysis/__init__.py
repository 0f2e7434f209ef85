"""Computation on what was read from the graph."""
