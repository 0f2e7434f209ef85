"""The connections of an installation, its stored files, and its locks and counters."""
