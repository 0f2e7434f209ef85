"""The airline's arguments and answers."""
