"""Distances along the streets, by NetworkX on the dataset's own list of them."""

from functools import cache, partial

from scenarios.rescue.schema.dataset import District


class Roads:
    def __init__(self, district: District) -> None:
        import networkx as nx  # It is slow to load, and most processes make no oracle.

        graph: nx.MultiGraph[int] = nx.MultiGraph()
        self._junction = {each.id: each.junction for each in district.worksites + district.bases}
        graph.add_nodes_from(self._junction.values())
        graph.add_weighted_edges_from(street[:3] for street in district.streets)
        self._from = cache(partial(nx.single_source_dijkstra_path_length, graph))

    def metres(self, origin: str, destination: str) -> int:
        return int(self._from(self._junction[origin])[self._junction[destination]])
