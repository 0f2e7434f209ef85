"""A sandbox with its runs, as one file: for export, import, sharing and hibernation."""
