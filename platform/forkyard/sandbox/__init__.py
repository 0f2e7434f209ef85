"""Templates, the registry, the warm pool and the event log."""
