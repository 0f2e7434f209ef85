"""Chooses which shuttle plans deserve a fork. These are estimates; the forks give the figures."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from scenarios.transit.analysis.capacity import Carried, Pocket
from scenarios.transit.analysis.reach import Arc, Reach
from scenarios.transit.analysis.state import State
from scenarios.transit.costs import meters_between
from scenarios.transit.models import LegRequest, PlanRequest

SHUTTLE_PLANS = 6
TWO_LEG_PLANS = 3


class Bridge(NamedTuple):
    meters: int
    start: str
    end: str

    @property
    def arcs(self) -> tuple[Arc, Arc]:
        return (self.start, self.end), (self.end, self.start)


class Estimate(NamedTuple):
    points: int
    riders: int
    """In the busier direction."""


class Outlook:
    """What a bridge would add to the network as it stands, or with one other bridge built."""

    def __init__(self, state: State, carried: list[Carried], built: Bridge | None = None) -> None:
        self._weights = state.weights
        built_arcs = built.arcs if built else ()
        self._reach = Reach([*((link.start, link.end) for link in state.open_links), *built_arcs])
        self._stranded: Counter[tuple[frozenset[str], frozenset[str]]] = Counter()
        for flow in state.stranded:
            if flow.destination not in (onward := self._reach.onward(flow.origin)):
                self._stranded[onward, self._reach.island(flow.destination)] += flow.riders
        self._sides = [(list(each.holding), list(each.lacking)) for each in carried]
        for (holding, lacking), (start, end) in product(self._sides, built_arcs):
            moved = min(_unmet(holding, start), _unmet(lacking, end))
            for pockets, station in (holding, start), (lacking, end):
                pockets[:] = [
                    p._replace(unmet=p.unmet - moved) if station in p.stations else p
                    for p in pockets
                ]
        self._served: dict[tuple[frozenset[str], frozenset[str]], int] = {}

    def estimate(self, bridge: Bridge) -> Estimate:
        served = [self._serves(start, end) for start, end in bridge.arcs]
        moved = [
            sum(
                min(_unmet(holding, start), _unmet(lacking, end))
                for holding, lacking in self._sides
            )
            for start, end in bridge.arcs
        ]
        points = self._weights.stranded_served * sum(served) + self._weights.flow_gained * sum(
            moved
        )
        return Estimate(points, max(served + moved))

    def ranked(self, bridges: Sequence[Bridge]) -> list[Bridge]:
        """Those that would help, most helpful first, then shortest.

        Bridges with equal points do the same job. The jobs worth half the best or more take turns,
        so that the forks compare different ideas.
        """
        jobs = defaultdict(list)
        for bridge in sorted(bridges):
            if points := self.estimate(bridge).points:
                jobs[points].append(bridge)
        best = max(jobs, default=0)
        order = sorted(
            (turn if 2 * points >= best else len(bridges), -points, bridge)
            for points, job in jobs.items()
            for turn, bridge in enumerate(job)
        )
        return [bridge for _, _, bridge in order]

    def _serves(self, start: str, end: str) -> int:
        islands = self._reach.island(start), self._reach.island(end)
        if islands not in self._served:
            beyond = self._reach.onward(end)
            self._served[islands] = sum(
                riders
                for (reached, destinations), riders in self._stranded.items()
                if start in reached and not beyond.isdisjoint(destinations)
            )
        return self._served[islands]


def _unmet(pockets: list[Pocket], station: str) -> int:
    return next((pocket.unmet for pocket in pockets if station in pocket.stations), 0)


def possible_bridges(state: State, carried: list[Carried]) -> list[Bridge]:
    """Every short hop from a station that is cut off, or apart from the main network."""
    mainland = max((state.reach.island(key) for key in state.stations), key=len)
    troubled = {key for each in carried for key in each.figures.cut_off_stations}
    if state.stranded:
        troubled |= state.stations.keys() - mainland
    running = {frozenset((leg.from_, leg.to)) for leg in state.shuttles}
    bridges = (
        Bridge(meters_between(state.stations[start], other), start, end)
        for start in sorted(troubled)
        for end, other in state.stations.items()
        if (end not in troubled or start < end) and frozenset((start, end)) not in running
    )
    return [bridge for bridge in bridges if bridge.meters <= state.assumed.max_bridge_meters]


def shortlist(state: State, carried: list[Carried], bridges: list[Bridge]) -> list[PlanRequest]:
    """The best bridges alone, and the best few each with the bridge that adds most to it."""
    now = Outlook(state, carried)
    best = now.ranked(bridges)
    pairs: dict[frozenset[Bridge], PlanRequest] = {}
    for first in best[:TWO_LEG_PLANS]:
        after = Outlook(state, carried, first)
        others = [b for b in bridges if b != first and frozenset((first, b)) not in pairs]
        if seconds := after.ranked(others) or now.ranked(others):
            second = seconds[0]
            legs = [
                _leg(state, first, now, Outlook(state, carried, second)),
                _leg(state, second, now, after),
            ]
            pairs[frozenset((first, second))] = PlanRequest(legs=legs)
    singles = [PlanRequest(legs=[_leg(state, bridge, now, now)]) for bridge in best[:SHUTTLE_PLANS]]
    return singles[: SHUTTLE_PLANS - len(pairs)] + list(pairs.values())


def _leg(state: State, bridge: Bridge, alone: Outlook, beside_other: Outlook) -> LegRequest:
    """Enough buses for the riders who need this leg. Two legs that do one job share it."""
    riders = beside_other.estimate(bridge).riders or -(-alone.estimate(bridge).riders // 2)
    assumed = state.assumed
    buses = min(max(-(-riders // assumed.bus_capacity), assumed.min_buses), assumed.max_buses)
    return LegRequest(from_=bridge.start, to=bridge.end, buses=buses)
