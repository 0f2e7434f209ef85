"""Computations on what the tools read from the graph, including the search for plans."""
