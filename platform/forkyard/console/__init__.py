"""Read-only Cypher that anyone may run on their own sandbox. See docs/console.md."""
