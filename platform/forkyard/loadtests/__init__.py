"""Load tests on throwaway tenants: how fast they are served, and whether they are kept apart."""
