"""Puts riders on the network as it is: who changes path, where they go, and who has no way."""

import json
from collections import Counter
from collections.abc import Iterable
from heapq import nlargest
from itertools import compress

from forkyard.kit import lazy
from scenarios.transit.analysis.common_lines import CommonLines, Hop, apportion
from scenarios.transit.analysis.paths import Layer, Path, confirm
from scenarios.transit.analysis.reach import Pair
from scenarios.transit.analysis.state import State, flows_in
from scenarios.transit.queries import reads
from scenarios.transit.queries.paths import SECOND
from scenarios.transit.schema.dataset import Flow

CONFIRMED_PATHS = 64


def riders_by_pair(flows: Iterable[Flow]) -> Counter[Pair]:
    riders = Counter[Pair]()
    for origin, destination, count, _ in flows:
        riders[origin, destination] += count
    return riders


class Assignment:
    def __init__(self, state: State) -> None:
        self.state = state
        self._without_shuttles = [link for link in state.open_links if link.kind != "bus"]

    @lazy
    def usual(self) -> Layer:
        links = (link for link in self.state.usable_links if link.is_timetabled)
        return Layer(self.state, links, usual=True)

    @lazy
    def now(self) -> Layer:
        """The network without its shuttles, which are for displaced riders only."""
        return Layer(self.state, self._without_shuttles)

    @lazy
    def attracted(self) -> list[Flow]:
        """The flows that aren't displaced, and that more trains or a new link may move."""
        state = self.state
        boosted = {(link.start, link.end) for link in state.usable_links if link.added}
        if not (boosted or any(link.kind == "link" for link in state.open_links)):
            return []
        demand, faster = state.graph.shared(reads.DEMAND), list[int]()
        place = {key: number for number, key in enumerate(state.stations)}
        gains = self.now.all_seconds() < self.usual.all_seconds()
        for row in demand.read(reads.ALL_PAIRS):
            gaining = gains[place[row["origin"]], list(map(place.get, row["destinations"]))]
            faster += compress(json.loads(row["flows"]), gaining)
        beside = [k.id for k in state.usable_links if k.route and (k.start, k.end) in boosted]
        rows = demand.read(reads.CHOSEN_FLOWS, flows=faster, segments=beside)
        closed = set(state.closed)
        return [flow for flow in flows_in(rows) if closed.isdisjoint(flow.via)]

    @lazy
    def _displaced(self) -> Counter[Pair]:
        return riders_by_pair(self.state.displaced)

    @lazy
    def _attracted(self) -> Counter[Pair]:
        return riders_by_pair(self.attracted)

    @lazy
    def _paths(self) -> dict[Pair, Path]:
        return self.now.paths(self._displaced.keys() | self._attracted.keys())

    @lazy
    def _by_shuttle(self) -> list[tuple[Pair, int, Path]]:
        """Fill the shuttles: first with riders who have no other way, then by the time gained.

        Those who find one full try again without it.
        """
        state, others = self.state, self._paths
        room = {link.id: link.capacity for link in state.open_links if link.kind == "bus"}
        boarded = []
        for has_other_way in False, True:
            waiting = {p: n for p, n in self._displaced.items() if (p in others) == has_other_way}
            while waiting and (with_room := [state.links[key] for key in room if room[key]]):
                queue = sorted(
                    (
                        path.weight - others[pair].weight if has_other_way else 0,
                        len(buses),
                        pair,
                        path,
                        buses,
                    )
                    for pair, path in Layer(state, self._without_shuttles + with_room)
                    .paths(waiting)
                    .items()
                    if (buses := [key for key in path.links if key in room])
                )
                left = {}
                for *_, pair, path, buses in queue:
                    if riders := min(waiting[pair], *(room[key] for key in buses)):
                        boarded.append((pair, riders, path))
                        room |= {key: room[key] - riders for key in buses}
                    if riders < waiting[pair]:
                        left[pair] = waiting[pair] - riders
                waiting = left
        return boarded

    @lazy
    def _left(self) -> Counter[Pair]:
        """The displaced riders who take no shuttle."""
        left = self._displaced.copy()
        for pair, riders, _ in self._by_shuttle:
            left[pair] -= riders
        return +left

    @lazy
    def stranded(self) -> Counter[Pair]:
        return Counter({pair: n for pair, n in self._left.items() if pair not in self._paths})

    @lazy
    def _rerouted(self) -> list[tuple[Pair, int, Path]]:
        paths = self._paths
        return self._by_shuttle + [(p, n, paths[p]) for p, n in self._left.items() if p in paths]

    @lazy
    def loads(self) -> dict[int, int]:
        """The riders on each open link."""
        state, rides = self.state, Counter[Pair]()
        loads = {link.id: state.staying[link.id] for link in state.open_links}
        for _, _, riders, via in self.attracted:
            for link in via:
                loads[link] -= riders
        if not (state.displaced or self.attracted):
            return loads
        attracted = ((pair, riders, self._paths[pair]) for pair, riders in self._attracted.items())
        for _, riders, path in [*self._rerouted, *attracted]:
            for link in path.links:
                loads[link] += riders
            for ride in path.rides:
                rides[ride] += riders
        common = self._common_lines()
        for ride, riders in rides.items():
            lines = common.between(*ride)
            for line, share in zip(lines, apportion(riders, lines), strict=True):
                for link in line.links if share else ():
                    loads[link] += share
        return loads

    def _common_lines(self) -> CommonLines:
        state = self.state
        hops = (
            Hop(k.id, k.route, k.start, k.end, state.timing.seconds[k.id], k.trains_now * k.percent)
            for k in state.open_links
            if k.route
        )
        barred = {(*key, way) for key, ways in state.barred.items() for way in ways}
        return CommonLines(hops, barred)

    @lazy
    def added_seconds(self) -> int:
        """Over the riders who have a path, its time less that of the usual fastest one."""
        if not (self._rerouted or self._attracted):
            return 0
        usual = self.usual.weights({*(pair for pair, _, _ in self._rerouted), *self._attracted})

        def longer(pair: Pair, path: Path) -> int:
            return path.weight // SECOND - usual[pair] // SECOND

        # A rider who isn't displaced loses nothing, whatever has become of the fastest path.
        saved = sum(n * min(longer(p, self._paths[p]), 0) for p, n in self._attracted.items())
        return saved + sum(riders * longer(pair, path) for pair, riders, path in self._rerouted)

    def confirm(self) -> int:
        """Check the busiest trips' fastest paths against the graph's own. Returns how many."""
        state, riders = self.state, self._displaced + self._attracted
        if not riders:
            return 0
        busiest = nlargest(CONFIRMED_PATHS, riders, key=lambda pair: (riders[pair], pair))
        weights = Layer(state, state.open_links).weights(busiest)
        return confirm(state.graph, weights, {link.id: link for link in state.open_links})
