"""Turns a desk's own tables into a dataset."""
