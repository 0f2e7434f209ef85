"""Operator settings, and the Django settings derived from them."""
