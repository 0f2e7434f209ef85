"""People's own agents: their tokens, their sandboxes and their requests for approval."""
