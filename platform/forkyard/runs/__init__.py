"""Drives procedures, and keeps their steps and decisions."""
