"""From people's tables or GraphML to a dataset."""
