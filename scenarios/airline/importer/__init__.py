"""Turns a file of flights into a dataset."""
