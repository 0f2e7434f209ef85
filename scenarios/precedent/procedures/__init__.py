"""The runs that handle, amend and close a case."""
