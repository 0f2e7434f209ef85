"""Classes, as far as the graph knows them. Their people's names are in `tenants.classes`."""
