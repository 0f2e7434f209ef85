"""A sandbox as one tool call sees it: its timetable, and what has changed since.

Each part is read once, when first needed.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby

from forkyard.kit import Finding, Reader, Row, lazy
from forkyard.kit.reach import Arc, Reach, neighbours
from scenarios.transit.analysis import memory
from scenarios.transit.analysis.arrays import Arrays, Ints, usual_arrays
from scenarios.transit.analysis.flows import Flows, flows_over
from scenarios.transit.analysis.links import Link, Platform, PlatformKey
from scenarios.transit.analysis.timetable import (
    Timetable,
    platforms_in,
    read_timetable,
    read_tracks,
)
from scenarios.transit.models.answers import Weights
from scenarios.transit.models.assumptions import Assumed
from scenarios.transit.models.network import Closure, Leg, NewLink, Station
from scenarios.transit.models.requests import MAX_BUSES
from scenarios.transit.models.wording import listing
from scenarios.transit.queries import reads
from scenarios.transit.queries.paths import SECOND
from scenarios.transit.schema.dataset import DemandLabel, Planning


class State:
    def __init__(self, graph: Reader) -> None:
        self.graph = graph

    @lazy
    def timetable(self) -> Timetable:
        return self.graph.once_per_template(read_timetable)

    @property
    def facts(self) -> Row:
        return self.timetable.facts

    @property
    def demand(self) -> DemandLabel:
        label: DemandLabel = self.facts["city"]["demand"]
        return label

    @lazy
    def _assumptions(self) -> Row:
        stored = dict(self.facts["assumptions"])
        for row in self.graph.read(reads.ASSUMPTION_CHANGES):
            stored |= {name: value for name, value in row["changed"].items() if name != "id"}
        return stored

    @lazy
    def assumed(self) -> Planning:
        stored = dict(self._assumptions)
        if kmh := stored.pop("bus_kmh", None):
            stored["bus_seconds_per_km"] = 3600 // kmh
        return Planning(**stored)

    @lazy
    def changeable(self) -> Assumed:
        kmh = self._assumptions.get("bus_kmh", 3600 // self.assumed.bus_seconds_per_km)
        figures = self.assumed.model_dump(include=set(Assumed.model_fields))
        return Assumed(**figures, bus_kmh=kmh)

    @property
    def hour_share(self) -> float | None:
        share: float | None = self.facts["city"].get("hour_share")
        return share

    @lazy
    def weights(self) -> Weights:
        return Weights(**self.facts["ranking"])

    @lazy
    def stations(self) -> dict[str, Station]:
        return self.timetable.stations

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
        return self.timetable.routes

    def tracks(self, routes: Collection[str]) -> list[Row]:
        return [row for row in self.graph.once_per_template(read_tracks) if row["route"] in routes]

    def bullet(self, route: str) -> str:
        """What a route's sign shows."""
        return self.bullets.get(route, route)

    @lazy
    def bullets(self) -> dict[str, str]:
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
    def changed_links(self) -> list[Link]:
        """The segments that differ from the timetable's, and then the links that were added."""
        usual, rows = self.timetable.links, self.graph.read(reads.CHANGED_SEGMENTS)
        added = {
            row["id"]: Link(
                id=row["id"],
                type=row["type"],
                start=row["from"],
                end=row["to"],
                capacity=row["capacity"],
                load=0,
                route=None,
                trains=None,
                closed=None,
                line=row["line"],
                seconds=row["weight"] // SECOND if row["weight"] else row["seconds"],
            )
            for row in self._added_links
            if row["id"] not in usual
        }
        return [*(usual[row["id"]]._replace(**row) for row in rows), *added.values()]

    @lazy
    def links(self) -> dict[int, Link]:
        return self.timetable.links | {link.id: link for link in self.changed_links}

    @lazy
    def changed_platforms(self) -> dict[PlatformKey, Platform]:
        """Only fewer trains, more trains and shuttles with stops change or add any."""
        routes = {link.route for link in self.changed_links if link.service or link.added}
        stations = {link.start for link in self.changed_links if link.line}
        stations |= {station for station, route in self.timetable.platforms if route in routes}
        if not stations:
            return {}
        return platforms_in(self.graph.read(reads.CHANGED_PLATFORMS, stations=sorted(stations)))

    @lazy
    def platforms(self) -> dict[PlatformKey, Platform]:
        return self.timetable.platforms | self.changed_platforms

    @lazy
    def arrays(self) -> Arrays:
        """Its links' rows are in the order of `links`."""
        usual = self.graph.once_per_template(usual_arrays)
        return usual.changed(self.changed_links, self.changed_platforms)

    @lazy
    def usable_links(self) -> list[Link]:
        """The links that riders may be assigned to when nothing is closed."""
        least = self.timetable.min_trains
        return [link for link in self.links.values() if link.trains is None or link.trains >= least]

    @lazy
    def open_links(self) -> list[Link]:
        return [link for link in self.usable_links if link.service or not link.closed]

    @lazy
    def reach(self) -> Reach:
        """Without shuttles, which carry only so many."""
        return Reach(self.arcs(link for link in self.open_links if link.kind != "bus"))

    @lazy
    def barred(self) -> dict[PlatformKey, list[str]]:
        """Which of `boards` and `alights` is forbidden, by station and route."""
        return self.timetable.barred

    def arcs(self, links: Iterable[Link]) -> list[Arc]:
        """Turn links into arcs. A barred platform becomes a separate place, with one-way access."""
        if not self.barred:
            return [(link.start, link.end) for link in links]
        place: dict[object, str] = {key: f"\n{key}" for key in self.barred}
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
        return [link.id for link in self.changed_links if link.closed]

    @lazy
    def closures(self) -> list[Row]:
        return self.graph.read(reads.CLOSURES)

    @property
    def closure_records(self) -> list[Closure]:
        return [Closure(**row | {"from": row["start"], "to": row["end"]}) for row in self.closures]

    @lazy
    def closed_stretches(self) -> list[set[str]]:
        """The stations of each closure."""
        return [
            {row["start"], row["end"]}.union(
                *((k.start, k.end) for k in map(self.links.__getitem__, row["segments"]))
            )
            for row in self.closures
        ]

    @lazy
    def last_bridge(self) -> Finding | None:
        return memory.last_bridge(self.graph)

    @property
    def bridge_percent(self) -> int:
        """The share of its planned riders that a shuttle can be counted on to carry."""
        return (self.last_bridge and self.last_bridge.value) or 100

    def bus_places(self, buses: int) -> int:
        return buses * self.assumed.bus_capacity * self.bridge_percent // 100

    def buses_for(self, riders: int) -> int:
        """Departures an hour for so many riders one way, made larger by what memory says."""
        assumed = self.assumed
        needed = -(-riders // assumed.bus_capacity)
        planned = min(max(needed, assumed.min_buses), assumed.max_buses)
        return min(-(-planned * 100 // self.bridge_percent), MAX_BUSES)

    @lazy
    def _added_links(self) -> list[Row]:
        return self.graph.read(reads.ADDED_LINKS)

    @lazy
    def shuttles(self) -> list[Leg]:
        hops = (row for row in self._added_links[::2] if row["type"] == "BUS")
        return [
            Leg(
                from_=rows[0]["from"],
                to=rows[-1]["to"],
                stops=[row["to"] for row in rows[:-1]],
                buses=rows[0]["departures"],
                meters=sum(row["meters"] for row in rows),
                seconds=sum(row["seconds"] for row in rows)
                + self.assumed.bus_seconds * bool(rows[0]["line"]),
            )
            for _, grouped in groupby(hops, lambda row: row["line"] or row["id"])
            for rows in [list(grouped)]
        ]

    @property
    def new_links(self) -> list[NewLink]:
        return [
            NewLink(
                from_=row["from"],
                to=row["to"],
                trains=row["departures"],
                meters=row["meters"],
                seconds=row["seconds"],
            )
            for row in self._added_links[::2]
            if row["type"] == "LINK"
        ]

    @lazy
    def _extra_trains(self) -> list[Row]:
        return self.graph.read(reads.EXTRA_TRAINS)

    @property
    def extra_trains(self) -> Counter[str]:
        """The trains an hour that approved plans have added, by route."""
        return sum((Counter({r["route"]: r["trains"]}) for r in self._extra_trains), Counter())

    @property
    def lasting_trains(self) -> Counter[str]:
        lasting = (row for row in self._extra_trains if row["lasting"])
        return sum((Counter({row["route"]: row["trains"]}) for row in lasting), Counter())

    @property
    def buses(self) -> int:
        return sum(leg.buses for leg in self.shuttles)

    @property
    def displaced_riders(self) -> int:
        return int(self.displaced.riders.sum())

    @lazy
    def displaced(self) -> Flows:
        key = "displaced", *self.closed
        return self.graph.once_per_run(key, lambda: flows_over(self.graph, self.closed))

    @lazy
    def staying(self) -> Ints:
        """Each link's baseline load, less the displaced riders, by its row."""
        links = self.arrays.links
        staying: Ints = links["load"] - self.displaced.loads(len(links))
        return staying
