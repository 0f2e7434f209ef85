"""What a set of closures means for each segment and platform.

A segment runs the least service of the closures that cover it. Fewer trains mean a longer wait,
which a rider pays once: on the segment that enters the reduced stretch, or on boarding inside it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from scenarios.transit.analysis import costs
from scenarios.transit.analysis.links import PlatformKey
from scenarios.transit.analysis.state import State
from scenarios.transit.models.network import Direction
from scenarios.transit.models.requests import FULL_SERVICE
from scenarios.transit.queries.writes import Changes, SegmentChange


def changes(
    state: State, closures: Iterable[tuple[Iterable[int], int]], new: Mapping[int, Direction]
) -> Changes:
    """List what must change for these closures, each a list of segments and a service level.

    A segment keeps the direction that it has, or else takes it from `new`.
    """
    percent: dict[int, int] = {}
    for segments, service in closures:
        percent |= {key: min(percent.get(key, FULL_SERVICE), service) for key in segments}
    delays, waits = _delays(state, percent)
    usable = {link.id for link in state.usable_links}
    changed = []
    for key, link in state.links.items():
        share, delay = percent.get(key, FULL_SERVICE), delays.get(key, 0)
        if (share, delay) != (link.percent, link.delay):
            weight = costs.link_weight(key, link.seconds + delay)
            changed.append(
                SegmentChange(
                    id=key,
                    start=link.start,
                    direction=(link.closed or new[key]) if key in percent else None,
                    service=percent.get(key) or None,
                    delay=delay,
                    weight=weight if share and key in usable else None,
                )
            )
    return Changes(
        changed=changed,
        waits=[
            (*key, waits.get(key, 0))
            for key, platform in sorted(state.platforms.items())
            if waits.get(key, 0) != platform.delay
        ],
    )


def _delays(state: State, percent: dict[int, int]) -> tuple[dict[int, int], dict[PlatformKey, int]]:
    reduced = [link for link in state.usable_links if percent.get(link.id)]
    arrives_from = defaultdict(set)
    for link in reduced:
        arrives_from[link.end, link.route].add(link.start)
    inside = {(k.start, k.route) for k in reduced if arrives_from[k.start, k.route] - {k.end}}
    delays, waits = {}, defaultdict[PlatformKey, int](int)
    for link in reduced:
        added = costs.added_wait(state.assumed, link.trains or 1, percent[link.id])
        if (key := (link.start, link.route or "")) in inside:
            waits[key] = max(waits[key], added)
        else:
            delays[link.id] = added
    return delays, waits
