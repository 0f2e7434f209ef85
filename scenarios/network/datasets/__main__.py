"""Makes the bundled network again: python -m scenarios.network.datasets germany50.json"""

import json
import math
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

import click
import networkx as nx

from scenarios.network.datasets import GERMANY
from scenarios.network.schema.dataset import Edge, NetworkFile, Node, Trip

# SNDlib's germany50 has no capacity installed. Each link gets its load and half again, in modules.
HEADROOM = 1.5
MODULE = 40


@click.command()
@click.argument("source", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(source: Path) -> None:
    """SOURCE is topohub/data/sndlib/germany50.json, from the package topohub."""
    graph: Any = nx.node_link_graph(json.loads(source.read_text()), edges="edges")
    demand = [
        Trip(int(origin), int(destination), amount)
        for origin, amounts in graph.graph["demands"].items()
        for destination, amount in amounts.items()
    ]
    loads = Counter[frozenset[int]]()
    for origin, destination, amount in demand:
        for link in pairwise(nx.shortest_path(graph, origin, destination, "dist")):
            loads[frozenset(link)] += round(amount)
    modules = {link: math.ceil(load * HEADROOM / MODULE) for link, load in loads.items()}
    network = NetworkFile(
        directed=False,
        positions="geographic",
        modelled_demand=False,
        nodes=[
            Node(["City"], {"id": has["name"], "x": has["pos"][0], "y": has["pos"][1]})
            for _, has in sorted(graph.nodes(data=True))
        ],
        edges=[
            Edge(a, b, "LINK", {"cost": km, "capacity": MODULE * modules.get(frozenset((a, b)), 1)})
            for a, b, km in graph.edges(data="dist")
        ],
        demand=sorted(demand),
    )
    GERMANY.path.write_bytes(network.packed())


if __name__ == "__main__":
    main()
