"""The reasoning behind the tools, over what they read from the graph."""
