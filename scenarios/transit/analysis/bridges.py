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

Island = frozenset[str]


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


class Needs:
    """Who is stranded, by the islands that they travel between, and what the max flow leaves."""

    def __init__(self, state: State, carried: list[Carried]) -> None:
        self.state, self.carried = state, carried
        islands: Counter[tuple[Island, Island]] = Counter()
        for flow in state.stranded:
            islands[state.reach.island(flow.origin), state.reach.island(flow.destination)] += (
                flow.riders
            )
        # Any one station can stand for its island.
        stand_in = {island: min(island) for island in {end for pair in islands for end in pair}}
        self.stranded = [(stand_in[a], stand_in[b], riders) for (a, b), riders in islands.items()]


class Side:
    """The unmet riders in each pocket on one side of a cut."""

    def __init__(self, pockets: list[Pocket]) -> None:
        self._pocket_of = {key: pocket.stations for pocket in pockets for key in pocket.stations}
        self._unmet: dict[Island | None, int] = {p.stations: p.unmet for p in pockets}
        self._unmet[None] = 0

    def unmet(self, station: str) -> int:
        return self._unmet[self._pocket_of.get(station)]

    def relieve(self, station: str, riders: int) -> None:
        self._unmet[self._pocket_of.get(station)] -= riders


class Outlook:
    """What a bridge would add to the network as it stands, or with one other bridge built."""

    def __init__(self, needs: Needs, built: Bridge | None = None) -> None:
        self._weights = needs.state.weights
        built_arcs = built.arcs if built else ()
        self._reach = Reach([*((k.start, k.end) for k in needs.state.open_links), *built_arcs])
        self._stuck: dict[str, Counter[str]] = defaultdict(Counter)
        for origin, destination, riders in needs.stranded:
            if destination not in self._reach.onward(origin):
                self._stuck[origin][destination] += riders
        self._waiting_at: dict[Island, Counter[str]] = {}
        self._cuts = [(Side(each.holding), Side(each.lacking)) for each in needs.carried]
        for (holding, lacking), (start, end) in product(self._cuts, built_arcs):
            moved = min(holding.unmet(start), lacking.unmet(end))
            holding.relieve(start, moved)
            lacking.relieve(end, moved)

    def estimate(self, bridge: Bridge) -> Estimate:
        served = [self._serves(start, end) for start, end in bridge.arcs]
        moved = [
            sum(min(holding.unmet(start), lacking.unmet(end)) for holding, lacking in self._cuts)
            for start, end in bridge.arcs
        ]
        weights = self._weights
        points = weights.stranded_served * sum(served) + weights.flow_gained * sum(moved)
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
        """Stranded riders who can get to `start`, and on from `end` to where they are going."""
        island = self._reach.island(start)
        if island not in self._waiting_at:
            self._waiting_at[island] = Counter()
            for origin, destinations in self._stuck.items():
                if start in self._reach.onward(origin):
                    self._waiting_at[island].update(destinations)
        waiting = self._waiting_at[island]
        return sum(waiting[key] for key in self._reach.onward(end).intersection(waiting))


def possible_bridges(state: State, carried: list[Carried]) -> list[Bridge]:
    """Every short hop from a station that is cut off, or apart from the main network."""
    troubled = {key for each in carried for key in each.figures.cut_off_stations}
    if state.stranded:
        troubled |= state.stations.keys() - state.mainland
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
    needs = Needs(state, carried)
    now = Outlook(needs)
    best = now.ranked(bridges)
    pairs: dict[frozenset[Bridge], PlanRequest] = {}
    for first in best[:TWO_LEG_PLANS]:
        after = Outlook(needs, first)
        others = [b for b in bridges if b != first and frozenset((first, b)) not in pairs]
        if seconds := after.ranked(others) or now.ranked(others):
            second = seconds[0]
            legs = [
                _leg(state, first, now, Outlook(needs, second)),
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
