"""All the scenario's Cypher."""
