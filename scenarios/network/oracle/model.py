"""A network in NetworkX, with every measure worked out the plain way."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from math import fsum, inf, isclose
from typing import Any, cast

import networkx as nx

from scenarios.network.schema.dataset import FIRST_KEY, NetworkFile, Trip

KEYS_PER_EVENT = 1_000_000

Properties = dict[str, Any]


@dataclass
class Model:
    directed: bool
    nodes: dict[int, Properties]
    edges: dict[int, tuple[int, int, Properties]]

    @classmethod
    def of(cls, file: NetworkFile) -> "Model":
        return cls(
            file.directed,
            {key: dict(node.properties) for key, node in enumerate(file.nodes, FIRST_KEY)},
            {
                key: (e.start + FIRST_KEY, e.end + FIRST_KEY, dict(e.properties))
                for key, e in enumerate(file.edges, FIRST_KEY)
            },
        )

    def after(self, history: Iterable[tuple[str, Mapping[str, Any]]]) -> "Model":
        model = deepcopy(self) if (history := list(history)) else self
        for seq, (statement, sent) in enumerate(history, 1):
            model._apply(seq * KEYS_PER_EVENT, statement, sent)
        return model

    def _apply(self, first_key: int, statement: str, sent: Mapping[str, Any]) -> None:
        if statement == "network.set_node":
            self.nodes[sent["node"]]["failed"] = sent["failed"]
        elif statement in ("network.set_edges", "network.set_capacity"):
            name = "failed" if "failed" in sent else "capacity"
            for key in sent["edges"]:
                self.edges[key][2][name] = sent[name]
        elif statement == "cypher.change":
            self._change(first_key, sent)
        else:
            for key, edge in enumerate(sent["edges"], first_key + 1):
                self.edges[key] = edge["start"], edge["end"], dict(edge)

    def _change(self, first_key: int, sent: Mapping[str, Any]) -> None:
        def real(key: int) -> int:
            return first_key - key if key < 0 else key

        for edge in sent["deleted_edges"]:
            del self.edges[edge["key"]]
        for key in sent["deleted_nodes"]:
            del self.nodes[key]
        for node in (*sent["nodes"], *sent["new_nodes"]):
            self.nodes.setdefault(real(node["key"]), {}).update(node["properties"] | node["typed"])
        for edge in (each for edges in sent["new_edges"].values() for each in edges):
            self.edges[real(edge["key"])] = (
                real(edge["start"]),
                real(edge["end"]),
                edge["properties"],
            )
        for edge in sent["edges"]:
            start, end, had = self.edges[edge["key"]]
            self.edges[edge["key"]] = start, end, had | edge["properties"] | edge["typed"]

    def working(self, added: Sequence[Mapping[str, Any]] = ()) -> "nx.DiGraph[int]":
        """Parallel edges become one, with the least cost, their capacities' sum and their count."""
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(
            key for key, has in self.nodes.items() if has.get("failed") is not True
        )
        for start, end, has in (*self.edges.values(), *((e["start"], e["end"], e) for e in added)):
            if has.get("failed") is True or start == end or start not in graph or end not in graph:
                continue
            cost, capacity = (_as_read(has.get(name)) for name in ("cost", "capacity"))
            for a, b in [(start, end), (end, start)][: 2 - self.directed]:
                was = graph.get_edge_data(a, b, {"cost": inf, "capacities": []})
                graph.add_edge(
                    a, b, cost=min(was["cost"], cost), capacities=[*was["capacities"], capacity]
                )
        return graph


def _as_read(value: float | None) -> float:
    """The tools work from the 15 digits that FalkorDB gives back."""
    return 1 if value is None else float(f"{value:.15g}")


def least_cost(graph: "nx.DiGraph[int]", start: int, end: int) -> float | None:
    try:
        return float(nx.dijkstra_path_length(graph, start, end, "cost"))
    except (nx.NetworkXNoPath, nx.NodeNotFound):
        return None


def max_flow(graph: "nx.DiGraph[int]", start: int, end: int) -> float:
    """In whole trillionths, since NetworkX's flows can go wrong with floats."""
    if start not in graph or end not in graph:
        return 0
    for _, _, has in graph.edges(data=True):
        has["capacity"] = sum(round(Fraction(str(each)) * 10**12) for each in has["capacities"])
    return float(nx.maximum_flow_value(graph, start, end) / 10**12)


def cut_off(graph: "nx.DiGraph[int]") -> int:
    return len(graph) - max(map(len, nx.weakly_connected_components(graph)), default=0)


def weak_points(graph: "nx.DiGraph[int]") -> tuple[int, int]:
    plain = nx.Graph(graph)
    doubled = {frozenset((a, b)) for a, b, has in graph.edges(data=True) if has["capacities"][1:]}
    bridges = {frozenset(cast("Iterable[int]", each)) for each in nx.bridges(plain)} - doubled
    return len(bridges), len(list(nx.articulation_points(plain)))


def pair_costs(graph: "nx.DiGraph[int]", demand: Sequence[Trip]) -> list[float]:
    origins = {trip.origin for trip in demand if trip.origin in graph}
    reach = {o: nx.single_source_dijkstra_path_length(graph, o, weight="cost") for o in origins}
    return [reach.get(trip.origin, {}).get(trip.destination, inf) for trip in demand]


def harm(
    graph: "nx.DiGraph[int]", demand: Sequence[Trip], usual: Sequence[float]
) -> dict[str, float]:
    trips = list(
        zip((trip.amount for trip in demand), usual, pair_costs(graph, demand), strict=True)
    )
    moved = [
        (amount, now - then)
        for amount, then, now in trips
        if max(now, then) < inf and not isclose(now, then, rel_tol=1e-11)
    ]
    return {
        "served": fsum(amount for amount, _, now in trips if now < inf),
        "unserved": fsum(amount for amount, _, now in trips if now == inf),
        "detoured": fsum(amount for amount, rise in moved if rise > 0),
        "extra_cost": fsum(amount * rise for amount, rise in moved),
    }


def rounded(value: Any) -> Any:
    """Eight digits, which sums in any order share."""
    return float(f"{float(f'{value:.12g}'):.8g}") if isinstance(value, float) else value
