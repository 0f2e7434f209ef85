"""What differs from seat to seat in each exercise. All of it is drawn from the dataset."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from forkyard.kit import VARIANTS, BadInput, NotInGraph, Reader, UnknownName, Variants
from scenarios.transit.analysis.flows import flows_over
from scenarios.transit.analysis.links import Link
from scenarios.transit.analysis.state import State
from scenarios.transit.analysis.stretch import resolve
from scenarios.transit.analysis.weak_points import busiest_hops, hops_of, stranded_by, worst_hop
from scenarios.transit.models.requests import MAX_BUSES, Stretch

Json = dict[str, Any]

BUS_BUDGET = 15
MAX_HOPS_TRIED = 150
HOPS_TRIED_ON_A_ROUTE = 8


def _closures(state: State, hops: Iterable[Sequence[Link]]) -> Iterator[Json]:
    """Each hop that a learner can close, with its routes, and how a brief names it."""
    for hop in hops:
        routes, start, end = sorted({link.route or "" for link in hop}), hop[0].start, hop[0].end
        stretch = {"routes": routes, "from": start, "to": end}
        with suppress(BadInput, NotInGraph, UnknownName):
            yield {
                "stretch": stretch,
                "segments": [each[0] for each in resolve(state, Stretch(**stretch)).segments],
                "where": f"the {state.signs(routes)} from {state.name(start)} to {state.name(end)}",
            }


def _busy(template: Reader) -> list[Json]:
    state = State(template)
    return list(islice(_closures(state, busiest_hops(state)), VARIANTS))


def _bridgeable(template: Reader) -> list[Json]:
    """Closures that strand riders, and about as many as the usual budget would carry."""
    state = State(template)
    places, found = state.bus_places(BUS_BUDGET), []
    hops = sorted(busiest_hops(state), key=lambda hop: abs(sum(k.load for k in hop) - places))
    for closure in _closures(state, hops[:MAX_HOPS_TRIED]):
        # A bus between its ends wouldn't help a station that only some of its trains stop at.
        is_one_hop = len(busiest_hops(state, [state.links[k] for k in closure["segments"]])) == 1
        if is_one_hop and (stranded := stranded_by(state, closure["segments"])):
            buses = min(-(-stranded // state.bus_places(1)), MAX_BUSES)
            found.append(closure | {"buses": buses})
        if len(found) == VARIANTS:
            break
    return found or [closure | {"buses": BUS_BUDGET} for closure in _busy(template)]


def _routes(state: State) -> list[str]:
    """The routes of the busiest hops come first."""
    return list(dict.fromkeys(k.route for hop in busiest_hops(state) for k in hop if k.route))


def _redundant(template: Reader) -> list[Json]:
    state, found = State(template), []
    for route in _routes(state)[:VARIANTS]:
        own = busiest_hops(state, [link for link in state.usable_links if link.route == route])
        tried = [
            (stranded_by(state, closure["segments"]), closure)
            for closure in _closures(state, own[:HOPS_TRIED_ON_A_ROUTE])
        ]
        for stranded, closure in sorted(tried, key=lambda each: each[0])[:1]:
            riders = int(flows_over(template, closure["segments"]).riders.sum()) * 9 // 10
            left = f"at most {stranded:,}" if stranded else "nobody"
            about = {"route": route, "sign": state.sign(route), "left": left}
            found.append(closure | about | {"riders": max(riders, 1), "stranded": stranded})
    return found


def _weakest(template: Reader) -> list[Json]:
    state, found = State(template), list[tuple[int, Json]]()
    for route in _routes(state):
        stranded, hop = worst_hop(state, hops_of(state, route))
        about = {"route": route, "sign": state.sign(route)}
        found += [(stranded, closure | about) for closure in _closures(state, [hop])]
        if sum(bool(stranded) for stranded, _ in found) == VARIANTS:
            break
    return [each for stranded, each in found if stranded] or [each for _, each in found]


CLOSE = Variants.among(
    "Close a stretch",
    "Close {where}, and nothing else. Watch how far the harm spreads.",
    "Closures add up, so reset if you have closed something else.",
    _busy,
)
RIPPLE = Variants.among(
    "Trace the ripple",
    "Close {where}, and nothing else, and read the evidence. How many displaced riders board "
    "somewhere other than a closed station? How many stops upstream must an alert reach to warn at "
    "least half of them all? Which route do their detours overload most? If none, answer “none”.",
    "Open the steps “Who is hit” and “Where they go”. The first adds up riders by how many stops "
    "upstream they board: find where its running total reaches half.",
    _busy,
)
BUSES = Variants.among(
    "A budget of buses",
    "Close {where}, and nothing else. The depot can spare only {buses} buses an hour. Approve a "
    "plan within that budget which carries at least half of the riders who had no path.",
    "The ranking knows nothing of your budget, so draw your own. Rewind to take back an approval.",
    _bridgeable,
)
BEND = Variants.among(
    "Bend without breaking",
    "Find where the {sign} has redundancy. Close one stretch of it that displaces at least "
    "{riders:,} riders an hour, and leaves {left} without a path, with no shuttles.",
    "Look for a busy part that has another route beside it, and close only the {sign}.",
    _redundant,
)
WEAKEST = Variants.among(
    "The weakest link",
    "Find the worst single point of failure on the {sign}. Close one of its hops, which is every "
    "route between two consecutive stops, so that more riders have no path than after any other "
    "of its hops' closure. Shuttles don't count.",
    "The busiest hops often have a way round. Look for a branch that meets no other route.",
    _weakest,
)
