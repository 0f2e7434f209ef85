"""Sections of track, and what closing each one alone would cost riders."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import pairwise

from forkyard.kit import Fork
from scenarios.transit.analysis.assignment import Assignment, riders_by_pair
from scenarios.transit.analysis.costs import BARRED
from scenarios.transit.analysis.paths import Layer, confirm
from scenarios.transit.analysis.state import State
from scenarios.transit.models.ranking import Section, SectionHarm
from scenarios.transit.queries import reads
from scenarios.transit.queries.paths import REWEIGH, SECOND

CONFIRMED_PATHS = 4


def sections(state: State) -> list[Section]:
    """Each piece of track between two stations that is still open, the busiest first.

    It has every segment that runs over it, an express that doesn't stop there too.
    """
    using = defaultdict(list)
    for track in state.graph.read(reads.TRACKS, routes=list(state.bullets)):
        for hop in dict.fromkeys(map(frozenset, pairwise(track["stations"]))):
            if len(hop) == 2 and state.links[track["id"]].percent:
                using[min(hop), max(hop)].append(state.links[track["id"]])
    found = [
        Section(
            from_=start,
            to=end,
            from_name=state.stations[start].name,
            to_name=state.stations[end].name,
            routes=sorted({link.route or "" for link in links}),
            segments=[link.id for link in links],
            usual_riders=sum(link.load for link in links),
        )
        for (start, end), links in sorted(using.items())
    ]
    return sorted(found, key=lambda section: -section.usual_riders)


def harm_of_each(fork: Fork, state: State, closing: Iterable[Section]) -> Iterator[SectionHarm]:
    """Close each section in turn, on top of what the sandbox has. Shuttles are left out."""
    riders, penalty = Assignment(state), state.assumed.stranded_minutes
    links = {link.id: link for link in state.open_links if link.kind != "bus"}
    moved = [*state.displaced, *riders.attracted]
    known = {(*flow[:2], *flow.via) for flow in moved}
    if shuttles := [link.id for link in state.open_links if link.kind == "bus"]:
        fork.change(REWEIGH, links=shuttles, by=BARRED)
    place = {key: number for number, key in enumerate(state.stations)}
    seconds = riders.now.all_seconds().tolist()
    for section in closing:
        usual = state.flows_over(section.segments)
        hit = riders_by_pair([*moved, *(f for f in usual if (*f[:2], *f.via) not in known)])
        times = ((pair, seconds[place[pair[0]]][place[pair[1]]]) for pair in hit)
        before = {pair: int(time) for pair, time in times if not math.isnan(time)}
        rest = {key: link for key, link in links.items() if key not in section.segments}
        after = Layer(state, rest.values()).weights(hit)

        busiest = nlargest(CONFIRMED_PATHS, after, key=lambda pair: (hit[pair], pair))
        fork.change(REWEIGH, links=section.segments, by=BARRED)
        confirm(fork, {pair: after[pair] for pair in busiest}, rest)
        fork.change(REWEIGH, links=section.segments, by=-BARRED)

        stranded = sum(n for pair, n in hit.items() if pair in before and pair not in after)
        added = sum(hit[p] * (weight // SECOND - before[p]) for p, weight in after.items())
        yield SectionHarm(
            **dict(section),
            stranded_riders=stranded,
            lost_rider_minutes=added // 60 + stranded * penalty,
        )
