"""A sandbox as one tool call sees it. Each part is read once, when first needed."""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

from forkyard.kit import Finding, Reader, Row, lazy
from scenarios.transit.analysis import memory
from scenarios.transit.analysis.reach import Arc, Reach, neighbours
from scenarios.transit.models.answers import Weights
from scenarios.transit.models.network import Closure, Direction, Leg, LinkKind, Station
from scenarios.transit.models.requests import FULL_SERVICE
from scenarios.transit.models.wording import listing
from scenarios.transit.queries import reads
from scenarios.transit.schema.dataset import Assumptions, DemandLabel, Flow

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
    """The segment's direction, if it is closed or its service is reduced."""
    service: int | None = None
    """The percentage that still runs, where it is reduced."""

    @property
    def percent(self) -> int:
        return (self.service or 0) if self.closed else FULL_SERVICE

    @property
    def capacity_now(self) -> int:
        return self.capacity * self.percent // FULL_SERVICE

    @property
    def kind(self) -> LinkKind:
        return _KINDS[self.type]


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
        if self._alike[station.name, *station.routes] > 1:
            return f"{station.name} (stop {key})"
        return f"{station.name} ({' '.join(dict.fromkeys(map(self.bullet, station.routes)))})"

    @lazy
    def _alike(self) -> Counter[tuple[str, ...]]:
        return Counter((station.name, *station.routes) for station in self.stations.values())

    @lazy
    def routes(self) -> list[Row]:
        return self.graph.read(reads.ROUTES)

    def bullet(self, route: str) -> str:
        """What a route's sign shows."""
        return self._bullets.get(route, route)

    @lazy
    def _bullets(self) -> dict[str, str]:
        return {row["id"]: row["label"] for row in self.routes}

    def sign(self, route: str) -> str:
        """A route's bullet; or its name, if that tells it from others with the same bullet."""
        return self._signs.get(route, route)

    @lazy
    def _signs(self) -> dict[str, str]:
        bullets, names = (Counter(row[key] for row in self.routes) for key in ("label", "name"))
        return {
            row["id"]: row["name" if bullets[row["label"]] > 1 == names[row["name"]] else "label"]
            for row in self.routes
        }

    def signs(self, routes: Iterable[str]) -> str:
        return listing(list(dict.fromkeys(map(self.sign, routes))))

    def name(self, key: str) -> str:
        """A station's name, or its label where others share the name."""
        name = self.stations[key].name
        namesakes = sum(station.name == name for station in self.stations.values())
        return name if namesakes == 1 else self.label(key)

    @lazy
    def links(self) -> dict[int, Link]:
        rows = map(itemgetter(*Link._fields), self.graph.read(reads.LINKS))
        links = sorted(map(Link._make, rows))
        return {link.id: link for link in links}

    @lazy
    def usable_links(self) -> list[Link]:
        """The links that riders may be assigned to when nothing is closed."""
        least = self.assumed.min_trains
        return [link for link in self.links.values() if link.trains is None or link.trains >= least]

    @lazy
    def open_links(self) -> list[Link]:
        return [link for link in self.usable_links if link.percent]

    @lazy
    def reach(self) -> Reach:
        return Reach(self.arcs(self.open_links))

    @lazy
    def barred(self) -> dict[tuple[str, str | None], list[str]]:
        """Which of `boards` and `alights` is forbidden, by station and route."""
        rows = self.graph.read(reads.BARRED)
        return {(row["station"], row["route"]): row["barred"] for row in rows}

    def arcs(self, links: Iterable[Link]) -> list[Arc]:
        """Turn links into arcs. A barred platform becomes a separate place, with one-way access."""
        if not self.barred:
            return [(link.start, link.end) for link in links]
        place = {key: f"\n{key}" for key in self.barred}
        arcs = [
            (place.get((k.start, k.route), k.start), place.get((k.end, k.route), k.end))
            for k in links
        ]
        for key, barred in self.barred.items():
            ways = {"boards": (key[0], place[key]), "alights": (place[key], key[0])}
            arcs += [arc for way, arc in ways.items() if way not in barred]
        return arcs

    @lazy
    def main_network(self) -> frozenset[str]:
        """The largest set of stations that can all reach one another."""
        return max(map(self.reach.island, self.stations), key=len)

    @lazy
    def joined(self) -> dict[str, list[str]]:
        """Each station's neighbours over open links, in either direction."""
        arcs = {(link.start, link.end) for link in self.open_links}
        return neighbours(arcs | {(end, start) for start, end in arcs})

    @lazy
    def closed(self) -> list[int]:
        return [link.id for link in self.links.values() if link.closed]

    @lazy
    def closures(self) -> list[Row]:
        return self.graph.read(reads.CLOSURES)

    @property
    def closure_records(self) -> list[Closure]:
        return [Closure(**row | {"from": row["start"], "to": row["end"]}) for row in self.closures]

    @lazy
    def last_bridge(self) -> Finding | None:
        return memory.last_bridge(self.graph)

    @property
    def bridge_percent(self) -> int:
        """The share of its planned riders that a shuttle can be counted on to carry."""
        return (self.last_bridge and self.last_bridge.value) or 100

    def bus_places(self, buses: int) -> int:
        return buses * self.assumed.bus_capacity * self.bridge_percent // 100

    @lazy
    def shuttles(self) -> list[Leg]:
        return [Leg(**row) for row in self.graph.read(reads.BUS_LINKS)[::2]]

    @property
    def buses(self) -> int:
        return sum(leg.buses for leg in self.shuttles)

    @property
    def displaced_riders(self) -> int:
        return sum(flow.riders for flow in self.displaced)

    @property
    def stranded_riders(self) -> int:
        return sum(flow.riders for flow in self.stranded)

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
