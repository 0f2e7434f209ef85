"""A sandbox's past: its timeline, diffs, comparisons, memory, and the ways back."""
