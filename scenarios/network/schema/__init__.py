"""The format of a dataset's file."""
