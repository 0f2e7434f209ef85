"""Classes, as far as the graph knows them. Who the people are is in `tenants`."""
