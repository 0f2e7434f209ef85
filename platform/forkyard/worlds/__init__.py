"""A world's graph: the template that it starts from, its event log, its forks and its digest."""
