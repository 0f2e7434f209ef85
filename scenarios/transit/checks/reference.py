"""Sets New York's usual loads against AequilibraE's optimal strategies, on the same demand.

AequilibraE is no dependency. Where its version 1.7 is installed, this module records its loads.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.metadata import version

from pydantic import BaseModel

from scenarios.transit.analysis import costs
from scenarios.transit.datasets import NYC
from scenarios.transit.schema.dataset import Dataset

RECORDED = NYC.path.with_name("nyc-optimal-strategies.json")


def optimal_strategies(dataset: Dataset) -> list[int]:
    """Each segment's load, with our own times and a wait of half the headway."""
    import numpy as np

    network, assumed = dataset.network, dataset.assumptions
    places = [*(s.id for s in network.stations), *((p.station, p.route) for p in network.platforms)]
    node: dict[object, int] = {place: number for number, place in enumerate(places)}
    usable = [s for s in network.segments if s.trains >= assumed.min_trains]
    edges = [(node[s.start, s.route], node[s.end, s.route], s.seconds, np.inf) for s in usable]
    for walk in network.walks:
        seconds = costs.walk_seconds(assumed, walk.meters, walk.seconds)
        edges.append((node[walk.start], node[walk.end], seconds, np.inf))
    for p in network.platforms:
        station, platform = node[p.station], node[p.station, p.route]
        edges += [(platform, station, 0, np.inf)] * p.alights
        edges += [(station, platform, assumed.boarding_seconds, p.trains / 1800)] * bool(p.trains)
    table = import_module("pandas").DataFrame(edges, columns=["tail", "head", "trav_time", "freq"])
    stations = np.arange(len(network.stations))
    assignment = import_module("aequilibrae.paths").HyperpathGenerating(
        table.astype({"trav_time": float}),
        o_vert_ids=stations,
        d_vert_ids=stations,
        nodes_to_indices=np.arange(len(places)),
    )
    pairs = Counter[tuple[int, int]]()
    for origin, destination, riders, _ in dataset.demand.flows:
        pairs[node[origin], node[destination]] += riders
    trips = np.array([(*pair, riders) for pair, riders in pairs.items()])
    assignment.assign(trips[:, 0], trips[:, 1], trips[:, 2].astype(float), threads=1)
    volumes = assignment._edges["volume"][: len(usable)]
    loads = dict(zip((s.id for s in usable), volumes, strict=True))
    return [round(loads.get(s.id, 0)) for s in network.segments]


class Recorded(BaseModel):
    version: str
    riders: int
    loads: list[int]


def recorded() -> Recorded:
    return Recorded.model_validate_json(RECORDED.read_bytes())


def percent_apart(loads: Mapping[int, int], reference: Sequence[int]) -> float:
    """The sum of the segments' differences, as a percentage of the reference's total load."""
    return 100 * sum(abs(loads[key] - load) for key, load in enumerate(reference)) / sum(reference)


if __name__ == "__main__":
    nyc = Dataset.read(NYC.path)
    total = sum(flow.riders for flow in nyc.demand.flows)
    found = Recorded(version=version("aequilibrae"), riders=total, loads=optimal_strategies(nyc))
    RECORDED.write_text(found.model_dump_json() + "\n", "utf-8")
