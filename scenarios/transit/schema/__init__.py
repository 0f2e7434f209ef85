"""The format of a transit dataset."""
