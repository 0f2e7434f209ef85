"""The format of an airline dataset."""
