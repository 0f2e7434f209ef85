"""Close a stretch of a subway line, see who is hit, and test shuttle buses on forks."""
