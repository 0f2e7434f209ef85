"""Runs a visitor's Cypher on a copy, in a FalkorDB of its own. See docs/console.md."""
