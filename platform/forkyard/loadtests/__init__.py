"""Load tests on temporary tenants: how fast they are served, and whether they are kept apart."""
