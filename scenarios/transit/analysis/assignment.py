"""Puts riders on the network as it is: who changes path, where they go, and who has no way."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from forkyard.kit import lazy
from forkyard.kit.reach import Pair
from scenarios.transit.analysis.arrays import Floats, Ints, Mask, add_up, grouped, running_totals
from scenarios.transit.analysis.common_lines import worthwhile_lines
from scenarios.transit.analysis.confirming import confirm
from scenarios.transit.analysis.flows import NOBODY, Flows, read_all_flows
from scenarios.transit.analysis.paths import Layer, Paths, in_seconds, usual_seconds
from scenarios.transit.analysis.state import State

CONFIRMED_PATHS = 64


class _Travel(NamedTuple):
    """How many riders of each trip take these paths."""

    riders: Ints
    paths: Paths


class Assignment:
    def __init__(self, state: State) -> None:
        self.state, self._arrays = state, state.arrays
        links = self._arrays.links
        self.without_shuttles: Mask = links["open"] & ~links["is_bus"]
        self._shuttles: Mask = links["open"] & links["is_bus"]

    @lazy
    def now(self) -> Layer:
        """The network without its shuttles, which are for displaced riders only."""
        return Layer(self._arrays, self.without_shuttles)

    @lazy
    def attracted(self) -> Flows:
        """The flows that aren't displaced, and that more trains or a new link may move."""
        state, arrays = self.state, self._arrays
        boosted = [k for k in state.changed_links if k.added and arrays.links["usable"][k.id]]
        new = [link for link in state.changed_links if link.kind == "link"]
        if not (boosted or new):
            return NOBODY
        # A path can be faster than the usual one only by a shorter wait or a new link.
        quicker = {key[0] for key, each in state.changed_platforms.items() if each.saved}
        stops = np.array([arrays.number[key] for key in quicker | {k.start for k in new}], int)
        flows, usual = state.graph.once_per_template(read_all_flows), self._usual_seconds
        chosen = np.zeros(len(flows.pairs), bool)
        if len(stops):
            chosen = ((self.now.seconds_through(stops) < usual) & (usual < math.inf))[flows.pairs]
        links, hops = arrays.links, arrays.pairs(arrays.links["start"], arrays.links["end"])
        beside = links["usable"] & links["is_ride"] & np.isin(hops, hops[[k.id for k in boosted]])
        flows = flows.only(chosen | flows.using(beside))
        return flows.only(~flows.using(np.isin(links["id"], state.closed)))

    @lazy
    def _usual_seconds(self) -> Floats:
        return self.state.graph.once_per_template(usual_seconds)

    @lazy
    def _pairs(self) -> Ints:
        """Of everyone who may move. Each is a trip, and the other arrays are in this order."""
        return np.union1d(self.state.displaced.pairs, self.attracted.pairs)

    def _by_trip(self, flows: Flows) -> Ints:
        return add_up(np.searchsorted(self._pairs, flows.pairs), flows.riders, len(self._pairs))

    @lazy
    def _displaced(self) -> Ints:
        return self._by_trip(self.state.displaced)

    @lazy
    def _attracted(self) -> Ints:
        return self._by_trip(self.attracted)

    @lazy
    def _paths(self) -> Paths:
        """Every plan that only adds shuttles has the same ones."""
        key = "paths", self.now.graph.content, self._pairs.tobytes()
        return self.state.graph.once_per_run(key, lambda: self.now.paths(self._pairs))

    @lazy
    def _by_shuttle(self) -> list[_Travel]:
        """Fill the shuttles: first with riders who have no other way, then by the time gained.

        Those who find one full try again without it.
        """
        links, others = self._arrays.links, self._paths.weights
        room, boarded = np.where(self._shuttles, links["capacity"], 0), []
        for has_other_way in False, True:
            waiting = np.where((others < math.inf) == has_other_way, self._displaced, 0)
            while waiting.any() and room.any():
                layer = Layer(self._arrays, self.without_shuttles | (room > 0))
                stops = np.unique(links["start"][room > 0])
                paths = layer.paths_through(stops, self._pairs, np.where(waiting, others, 0))
                stages = paths.stages
                on_bus = self._shuttles[stages.links]
                trips, buses = stages.link_trips[on_bus], stages.links[on_bus]
                queue, counts = np.unique(trips, return_counts=True)
                gains = paths.weights[queue] - others[queue] if has_other_way else counts * 0
                queue = queue[np.lexsort((counts, gains))]
                places, riders = np.zeros_like(waiting), np.zeros_like(waiting)
                places[queue] = np.arange(len(queue))
                riders[queue] = _board(waiting[queue], places[trips], buses, room)
                boarded.append(_Travel(riders, paths))
                waiting = np.where(paths.weights < math.inf, waiting - riders, 0)
        return boarded

    @lazy
    def _left(self) -> Ints:
        """The displaced riders who take no shuttle."""
        left: Ints = self._displaced - sum(each.riders for each in self._by_shuttle)
        return left

    @lazy
    def stranded_pairs(self) -> tuple[Ints, Ints]:
        """The pairs that have riders with no path, and how many."""
        stuck = (self._left > 0) & (self._paths.weights == math.inf)
        return self._pairs[stuck], self._left[stuck]

    @lazy
    def stranded(self) -> Counter[Pair]:
        pairs, riders = self.stranded_pairs
        return Counter(dict(zip(self._arrays.named(pairs), riders.tolist(), strict=True)))

    @lazy
    def loads(self) -> Ints:
        """The riders on each link, by its row. It is 0 for a link that isn't open."""
        count = len(self._arrays.links)
        loads = self.state.staying - self.attracted.loads(count)
        rides, riding = [], []
        for riders, (_, stages) in [
            *self._by_shuttle,
            _Travel(self._left + self._attracted, self._paths),
        ]:
            loads += add_up(stages.links, riders[stages.link_trips], count)
            taken = riders[stages.ride_trips]
            rides.append(stages.rides[taken > 0])
            riding.append(taken[taken > 0])
        different, together = grouped(np.concatenate(rides), np.concatenate(riding))
        if len(different):
            lines = worthwhile_lines(self._arrays, different)
            loads += add_up(lines.links, lines.shares(together)[lines.link_lines], count)
        return np.where(self._arrays.links["open"], loads, 0)

    @lazy
    def loads_by_id(self) -> dict[int, int]:
        return dict(zip(self._arrays.links["id"].tolist(), self.loads.tolist(), strict=True))

    @lazy
    def added_seconds(self) -> int:
        """Over the riders who have a path, its time less that of the usual fastest one."""
        if not len(self._pairs):
            return 0
        usual = self._usual_seconds[self._pairs]

        def longer(paths: Paths) -> Ints:
            seconds = np.where(paths.weights < math.inf, in_seconds(paths.weights), usual)
            return (seconds - usual).astype(int)

        by_shuttle = sum(int(riders @ longer(paths)) for riders, paths in self._by_shuttle)
        # A rider who isn't displaced loses nothing, whatever has become of the fastest path.
        others = longer(self._paths)
        return by_shuttle + int(self._left @ others + self._attracted @ np.minimum(others, 0))

    def delayed_pairs(self, seconds: int) -> Ints:
        """The pairs whose detour adds more than this."""
        weights = self._paths.weights
        served = np.flatnonzero(weights < math.inf)
        added = in_seconds(weights[served]) - self._usual_seconds[self._pairs[served]]
        return self._pairs[served[added > seconds]]

    def confirm(self) -> int:
        """Check the busiest trips' fastest paths against the graph's own. Returns how many."""
        arrays, links = self._arrays, self._arrays.links
        busiest = np.argsort(self._displaced + self._attracted, kind="stable")[-CONFIRMED_PATHS:]
        pairs, weights = self._pairs[busiest], self._paths.weights[busiest]
        if self._shuttles.any():
            stops = np.unique(links["start"][self._shuttles])
            by_bus = Layer(arrays, links["open"]).paths_through(stops, pairs, weights).weights
            weights = np.minimum(weights, by_bus)
        found = zip(arrays.named(pairs), weights.tolist(), strict=True)
        expected = {pair: int(weight) for pair, weight in found if weight < math.inf}
        return confirm(self.state.graph, expected, {k.id: k for k in self.state.open_links})


def _board(wanted: Ints, places: Ints, buses: Ints, room: Ints) -> Ints:
    """Let a queue of trips board in order, each as far as all its buses have room, and use that up.

    `places` and `buses` have an item for each bus that a trip takes. Returns how many board.
    """
    order, boarded = np.lexsort((places, buses)), np.zeros_like(wanted)
    places, buses = places[order], buses[order]
    while len(places):
        riders = wanted[places]
        too_many = places[running_totals(buses, riders) + riders > room[buses]]
        first_short = too_many.min(initial=len(wanted))
        fit = places < first_short
        boarded[places[fit]] = riders[fit]
        room -= add_up(buses[fit], riders[fit], len(room))
        if len(own := buses[places == first_short]):
            boarded[first_short] = room[own].min()
            room[own] -= boarded[first_short]
        still = ~fit & ~np.isin(places, places[room[buses] == 0])
        places, buses = places[still], buses[still]
    return boarded
