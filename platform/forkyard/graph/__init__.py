"""The only door to FalkorDB: connections, statements, the copy queue and forks."""
