"""Celery: thin tasks over the platform, and the wiring of one process."""
