"""The only user of FalkorDB's client: connections, statements, the copy queue and forks."""
