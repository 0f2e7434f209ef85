"""Spreads usual riders over the routes that share their rides, and fits them to the trains."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from scenarios.transit.analysis.common_lines import CommonLines, Hop, Line
from scenarios.transit.models.requests import FULL_SERVICE
from scenarios.transit.schema.dataset import Assumptions, Flow, Network

# A pair's riders move in at most this many lots, none smaller than this unless the pair is.
MAX_LOTS = 40
MIN_LOT_RIDERS = 10


def share_lines(fastest: Iterable[Flow], network: Network, assumed: Assumptions) -> list[Flow]:
    """Split each ride of the fastest paths among its lines, by frequency.

    Every flow keeps whole riders and one path. So each lot goes to the line that is furthest behind
    its share, among all who have boarded at that station with that choice.
    """
    segments = {s.id: s for s in network.segments if s.trains >= assumed.min_trains}
    hops = (
        Hop(s.id, s.route, s.start, s.end, s.seconds, s.trains * FULL_SERVICE)
        for s in segments.values()
    )
    barred = {
        (p.station, p.route, way)
        for p in network.platforms
        for way in ("boards", "alights")
        if not getattr(p, way)
    }
    between = cache(CommonLines(hops, barred).between)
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
    for flow in fastest:
        stages = [
            between(segments[on[0]].start, segments[on[-1]].end) if route else on
            for route, links in groupby(flow.via, lambda k: k in segments and (segments[k].route,))
            for on in [tuple(links)]
        ]
        paths = Counter[tuple[int, ...]]()
        for lot in _lots(flow.riders):
            chosen = (board(each, lot) if isinstance(each, list) else each for each in stages)
            paths[sum(chosen, ())] += lot
        flows += [flow._replace(riders=riders, via=list(via)) for via, riders in paths.items()]
    return flows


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
