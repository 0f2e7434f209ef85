"""How a dataset becomes graphs: the network, which is copied, and its demand, which is shared."""

from collections import defaultdict

from forkyard.kit import Blueprint, Dataset, Index, Layout, Load
from forkyard.kit.cypher import INDEX, KEY
from scenarios.network.queries import load
from scenarios.network.queries.reads import DEMAND_GRAPH
from scenarios.network.schema.dataset import FIRST_KEY, NetworkFile


def blueprint(dataset: Dataset) -> Blueprint:
    network, nodes, edges = NetworkFile.read(dataset.path), defaultdict(list), defaultdict(list)
    for key, node in enumerate(network.nodes, FIRST_KEY):
        nodes[tuple(node.labels)].append({KEY: key, **node.properties})
    for key, edge in enumerate(network.edges, FIRST_KEY):
        ends = edge.start + FIRST_KEY, edge.end + FIRST_KEY
        edges[edge.type].append([*ends, {KEY: key, **edge.properties}])
    loads = [Load(load.nodes(labels), rows) for labels, rows in nodes.items()]
    loads += [Load(load.EDGES.with_names([kind]), rows) for kind, rows in edges.items()]

    places = sorted({at for trip in network.demand for at in trip[:2]})
    about = network.model_dump(include={"directed", "positions", "modelled_demand"})
    demand = [
        Load(load.ABOUT, [about]),
        Load(load.PLACES, [[at + FIRST_KEY, network.nodes[at].properties["id"]] for at in places]),
        Load(load.DEMAND, list(map(list, network.keyed_demand()))),
    ]
    return Blueprint(
        Layout([INDEX], loads), {DEMAND_GRAPH: Layout([Index("Place", "key")], demand)}
    )
