"""One call's reading of a sandbox. Each part is read when first needed, and at most once."""

import json
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

from forkyard.kit import Reader, Row, lazy
from scenarios.transit.analysis.reach import Reach, neighbours
from scenarios.transit.datasets.schema import Assumptions
from scenarios.transit.models import DemandLabel, Direction, Leg, LinkKind, Station, Weights
from scenarios.transit.queries import reads

_KINDS: dict[str, LinkKind] = {"RUNS": "segment", "WALK": "walk", "BUS": "bus"}


class Link(NamedTuple):
    id: int
    type: str
    start: str
    end: str
    capacity: int
    load: int
    route: str | None
    trains: int | None
    closed: Direction | None

    @property
    def kind(self) -> LinkKind:
        return _KINDS[self.type]


class Flow(NamedTuple):
    origin: str
    destination: str
    riders: int
    via: list[int]
    """The links of the baseline path."""


class State:
    def __init__(self, graph: Reader) -> None:
        self.graph = graph

    @lazy
    def facts(self) -> Row:
        return self.graph.read(reads.FACTS)[0]

    @property
    def demand(self) -> DemandLabel:
        label: DemandLabel = self.facts["city"]["demand"]
        return label

    @lazy
    def assumed(self) -> Assumptions:
        return Assumptions(**self.facts["assumptions"])

    @lazy
    def weights(self) -> Weights:
        return Weights(**self.facts["ranking"])

    @lazy
    def stations(self) -> dict[str, Station]:
        return {row["id"]: Station(**row) for row in self.graph.read(reads.STATIONS)}

    def label(self, key: str) -> str:
        """A station's name with its routes, such as Fulton St (G)."""
        station = self.stations[key]
        return f"{station.name} ({' '.join(station.routes)})"

    def name(self, key: str) -> str:
        """A station's name, or its label where others share the name."""
        name = self.stations[key].name
        namesakes = sum(station.name == name for station in self.stations.values())
        return name if namesakes == 1 else self.label(key)

    @lazy
    def links(self) -> dict[int, Link]:
        links = sorted(
            map(Link._make, map(itemgetter(*Link._fields), self.graph.read(reads.LINKS)))
        )
        return {link.id: link for link in links}

    @lazy
    def usable_links(self) -> list[Link]:
        """Those that riders may be assigned to, closures aside."""
        least = self.assumed.min_trains
        return [link for link in self.links.values() if link.trains is None or link.trains >= least]

    @lazy
    def open_links(self) -> list[Link]:
        return [link for link in self.usable_links if not link.closed]

    @lazy
    def reach(self) -> Reach:
        return Reach((link.start, link.end) for link in self.open_links)

    @lazy
    def mainland(self) -> frozenset[str]:
        """The largest set of stations that all lead to one another."""
        return max(map(self.reach.island, self.stations), key=len)

    @lazy
    def joined(self) -> dict[str, list[str]]:
        """The stations that an open link joins to each, whichever way it runs."""
        arcs = {(link.start, link.end) for link in self.open_links}
        return neighbours(arcs | {(end, start) for start, end in arcs})

    @lazy
    def closed(self) -> list[int]:
        return [link.id for link in self.links.values() if link.closed]

    @lazy
    def closures(self) -> list[Row]:
        return self.graph.read(reads.CLOSURES)

    @lazy
    def shuttles(self) -> list[Leg]:
        return [Leg(**row) for row in self.graph.read(reads.BUS_LINKS)[::2]]

    @lazy
    def displaced(self) -> list[Flow]:
        return self.flows_over(self.closed)

    def flows_over(self, segments: list[int]) -> list[Flow]:
        rows = self.graph.shared(reads.DEMAND).read(reads.DISPLACED_FLOWS, closed=segments)
        flows: list[Flow] = []
        for row in sorted(rows, key=itemgetter("origin")):
            riders, via = json.loads(row["riders"]), json.loads(row["via"])
            flows += map(Flow._make, zip(repeat(row["origin"]), row["destinations"], riders, via))
        return flows

    @lazy
    def stranded(self) -> list[Flow]:
        onward = {origin: self.reach.onward(origin) for origin in self.stations}
        return [flow for flow in self.displaced if flow.destination not in onward[flow.origin]]

    @lazy
    def staying(self) -> dict[int, int]:
        """Each link's baseline load, less the displaced riders."""
        staying = {link.id: link.load for link in self.links.values()}
        for _, _, riders, via in self.displaced:
            for link in via:
                staying[link] -= riders
        return staying
