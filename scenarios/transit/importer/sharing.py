"""Spreads usual riders over the routes that share their rides, and fits them to the trains."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import numpy as np

from forkyard.kit.reach import Pair
from scenarios.transit.analysis.arrays import Arrays
from scenarios.transit.analysis.common_lines import worthwhile_lines
from scenarios.transit.analysis.links import Link, Platform
from scenarios.transit.schema.dataset import Assumptions, Flow, Network

# A pair's riders move in at most this many lots, none smaller than this unless the pair is.
MAX_LOTS = 40
MIN_LOT_RIDERS = 10


class Line(NamedTuple):
    frequency: int
    links: tuple[int, ...]


def share_lines(fastest: Iterable[Flow], network: Network, assumed: Assumptions) -> list[Flow]:
    """Split each ride of the fastest paths among its lines, by frequency.

    Every flow keeps whole riders and one path. So each lot goes to the line that is furthest behind
    its share, among all who have boarded at that station with that choice.
    """
    segments = {s.id: s for s in network.segments if s.trains >= assumed.min_trains}
    fastest = list(fastest)
    journeys = [
        [
            (segments[on[0]].start, segments[on[-1]].end) if route else on
            for route, links in groupby(flow.via, lambda k: k in segments and (segments[k].route,))
            for on in [list(links)]
        ]
        for flow in fastest
    ]
    rides = {stage for stages in journeys for stage in stages if isinstance(stage, tuple)}
    lines_of = lines_of_rides(list(rides), network, assumed)
    owed = defaultdict[tuple[int, ...], list[float]](list)

    def board(lines: list[Line], riders: int) -> tuple[int, ...]:
        if len(lines) == 1:
            return lines[0].links
        behind = owed[tuple(line.links[0] for line in lines)]
        behind += [0] * (len(lines) - len(behind))
        total = sum(line.frequency for line in lines)
        for place, line in enumerate(lines):
            behind[place] += riders * line.frequency / total
        behind[chosen := behind.index(max(behind))] -= riders
        return lines[chosen].links

    flows = []
    for flow, stages in zip(fastest, journeys, strict=True):
        paths = Counter[tuple[int, ...]]()
        for lot in _lots(flow.riders):
            chosen = (board(lines_of[s], lot) if isinstance(s, tuple) else tuple(s) for s in stages)
            paths[sum(chosen, ())] += lot
        flows += [flow._replace(riders=riders, via=list(via)) for via, riders in paths.items()]
    return flows


def lines_of_rides(
    rides: list[Pair], network: Network, assumed: Assumptions
) -> dict[Pair, list[Line]]:
    """The lines that are worth boarding for each ride, fastest first."""
    barred = {
        (p.station, p.route): [way for way in ("boards", "alights") if not getattr(p, way)]
        for p in network.platforms
    }
    links = [
        Link(s.id, "RUNS", s.start, s.end, 0, 0, s.route, s.trains, None, seconds=s.seconds)
        for s in network.segments
    ]
    stations, routes = (s.id for s in network.stations), (route.id for route in network.routes)
    arrays = Arrays.empty(stations, routes, barred, assumed.min_trains).changed(
        links, dict.fromkeys(barred, Platform(0, 0, 0, step_free=False))
    )
    ends = (np.array([arrays.number[ride[end]] for ride in rides], int) for end in (0, 1))
    found, segments = worthwhile_lines(arrays, arrays.pairs(*ends)), defaultdict(list)
    for line, link in zip(found.link_lines.tolist(), found.links.tolist(), strict=True):
        segments[line].append(link)
    lines = defaultdict(list)
    for line, ride in enumerate(found.rides.tolist()):
        lines[rides[ride]].append(Line(int(found.frequencies[line]), tuple(segments[line][::-1])))
    return lines


def _lots(riders: int) -> list[int]:
    count = min(max(riders // MIN_LOT_RIDERS, 1), MAX_LOTS)
    return [(riders + place) // count for place in range(count)]


def fullness(flows: Iterable[Flow], network: Network) -> dict[int, float]:
    """Each segment's load, as a share of its capacity."""
    places = {route.id: route.cars * route.riders_per_car for route in network.routes}
    loads = [0] * (len(network.segments) + len(network.walks))
    for _, _, riders, via in flows:
        for link in via:
            loads[link] += riders
    return {s.id: loads[s.id] / (s.trains * places[s.route]) for s in network.segments}


def fit_to_trains(flows: list[Flow], network: Network) -> list[Flow]:
    """Scale each flow down by the fullest segment on its path, until none is over capacity."""
    while over := {key: share for key, share in fullness(flows, network).items() if share > 1}:
        fitted, carried = [], defaultdict[int, float](float)
        for flow in flows:
            if crowded := over.keys() & flow.via:
                # Small flows would all round to nothing, so the fractions are carried on.
                worst = max(sorted(crowded), key=over.__getitem__)
                riders, carried[worst] = divmod(flow.riders / over[worst] + carried[worst], 1)
                fitted.append(flow._replace(riders=int(riders)))
            else:
                fitted.append(flow)
        flows = [flow for flow in fitted if flow.riders]
    return flows
