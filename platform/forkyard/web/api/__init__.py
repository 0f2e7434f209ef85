"""One module for each kind of resource under /api/v1."""
