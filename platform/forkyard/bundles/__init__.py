"""Bundles: a sandbox with its runs in one file, for export, import, sharing and hibernation."""
