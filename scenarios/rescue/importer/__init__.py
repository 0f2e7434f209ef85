"""Turns people's maps into a district."""
