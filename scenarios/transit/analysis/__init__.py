"""Computations on what the tools read from the graph."""
