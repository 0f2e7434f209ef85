"""Sections of track, and what closing each one alone would cost riders."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from forkyard.kit import Fork
from scenarios.transit.analysis.arrays import grouped
from scenarios.transit.analysis.assignment import Assignment
from scenarios.transit.analysis.confirming import confirm
from scenarios.transit.analysis.costs import BARRED
from scenarios.transit.analysis.flows import flows_over
from scenarios.transit.analysis.paths import Layer, in_seconds
from scenarios.transit.analysis.state import State
from scenarios.transit.models.ranking import Section, SectionHarm
from scenarios.transit.queries.paths import REWEIGH

CONFIRMED_PATHS = 4


def sections(state: State) -> list[Section]:
    """Each piece of track between two stations that is still open, the busiest first.

    It has every segment that runs over it, an express that doesn't stop there too.
    """
    using = defaultdict(list)
    for track in state.tracks(state.bullets):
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
    riders, arrays, penalty = Assignment(state), state.arrays, state.assumed.stranded_minutes
    links = {link.id: link for link in state.open_links if link.kind != "bus"}
    if shuttles := [link.id for link in state.open_links if link.kind == "bus"]:
        fork.change(REWEIGH, links=shuttles, by=BARRED)
    seconds, closed = riders.now.all_seconds(), np.isin(arrays.links["id"], state.closed)
    for section in closing:
        shut, usual = (
            np.isin(arrays.links["id"], section.segments),
            flows_over(fork, section.segments),
        )
        moved = [
            state.displaced,
            usual.only(~usual.using(closed)),
            riders.attracted.only(~riders.attracted.using(shut)),
        ]
        pairs, hit = grouped(*(np.concatenate([each[part] for each in moved]) for part in (0, 1)))
        before, weights = (
            seconds[pairs],
            Layer(arrays, riders.without_shuttles & ~shut).weights(pairs),
        )
        served = np.flatnonzero(weights < math.inf)

        busiest = served[np.argsort(hit[served], kind="stable")[-CONFIRMED_PATHS:]]
        expected = zip(arrays.named(pairs[busiest]), map(int, weights[busiest]), strict=True)
        fork.change(REWEIGH, links=section.segments, by=BARRED)
        confirm(
            fork,
            dict(expected),
            {k: link for k, link in links.items() if k not in section.segments},
        )
        fork.change(REWEIGH, links=section.segments, by=-BARRED)

        stranded = int(hit[(before < math.inf) & (weights == math.inf)].sum())
        added = int(hit[served] @ (in_seconds(weights[served]) - before[served]).astype(int))
        yield SectionHarm(
            **dict(section),
            stranded_riders=stranded,
            lost_rider_minutes=added // 60 + stranded * penalty,
        )
