"""Datasets that people bring: importing, listing, publishing and removing them."""
