"""Exporting and deleting everything that is kept about a person."""
