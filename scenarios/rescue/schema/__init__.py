"""The format of a district's file, and what holds in every district."""
