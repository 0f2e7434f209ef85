"""All of the scenario's Cypher. docs/transit.md draws the graphs that it runs on."""
