"""Five exercises in network resilience, easiest first. Each grades the sandbox as it stands."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from forkyard.kit import (
    Arguments,
    Check,
    Exercise,
    Learner,
    NoArguments,
    Reader,
    Text,
    UnknownName,
    exercise,
)
from forkyard.kit.wording import counted
from scenarios.transit import exercise_variants as drawn
from scenarios.transit.analysis.assignment import Assignment
from scenarios.transit.analysis.detours import measure_detours
from scenarios.transit.analysis.names import find_route
from scenarios.transit.analysis.state import State
from scenarios.transit.analysis.stretch import resolve
from scenarios.transit.analysis.weak_points import (
    as_closed,
    hops,
    hops_by_route,
    hops_of,
    stranded_by,
    worst_hop,
)
from scenarios.transit.models.requests import Stretch
from scenarios.transit.procedures.closure import PRESETS
from scenarios.transit.tools.impact import who_is_hit

Json = dict[str, Any]

NYC = ["nyc"]
THE_L = dict(PRESETS[0].arguments)
MANY_RIDERS = 12_000
LITTLE_OVERFLOW = 250
AS_WRITTEN: Json = {
    "stretch": THE_L,
    "where": "the L from Bedford Av to 8 Av",
    "buses": drawn.BUS_BUDGET,
    "stops": {"from": "Bedford Av", "stops": ["1 Av", "3 Av"], "to": "Union Sq"},
    "riders": MANY_RIDERS,
    "stranded": 0,
}


def _wanted(state: State, variant: Json) -> set[int]:
    return {segment for segment, _, _ in resolve(state, Stretch(**variant["stretch"])).segments}


def _fully_closed(state: State) -> set[int]:
    return {segment for segment in state.closed if not state.links[segment].percent}


def _not_one_closure(state: State) -> str:
    if not state.closures:
        return "Nothing is closed yet. Close a stretch first."
    return f"You have {len(state.closures)} closures. Reset your sandbox, then close one stretch."


def _close(learner: Learner, *, variant: Json = AS_WRITTEN) -> None:
    learner.tool("close_stretch", variant["stretch"])


@exercise(
    "Close the L",
    hint="It is the first preset. Closures add up, so reset if you have closed something else.",
    solution=_close,
    variants=drawn.CLOSE,
    datasets=NYC,
)
def close_the_l(world: Reader, _: NoArguments, *, variant: Json = AS_WRITTEN) -> Iterator[Check]:
    """Close the L from Bedford Av to 8 Av, and nothing else. Watch how far from the tunnel the
    harm spreads.
    """
    state = State(world)
    wanted, closed, where = _wanted(state, variant), _fully_closed(state), variant["where"]
    if not wanted & closed:
        yield Check(False, 3, f"Nothing is closed on {where}.")
        return
    yield Check(True, 3, "")
    if others := closed - wanted:
        also = counted(len(others), "segment")
        yield Check(False, 3, f"You have also closed {also} elsewhere. Reopen those, or reset.")
        return
    yield Check(True, 3, "")
    yield Check(
        closed == wanted,
        4,
        f"You have closed {len(closed)} of the {len(wanted)} segments of {where}.",
    )


class Reading(Arguments):
    boarding_elsewhere: int = Field(
        ge=0, le=10**9, title="Displaced riders an hour who don't board at a closed station"
    )
    stops_upstream: int = Field(
        ge=0, le=1000, title="Fewest stops upstream that an alert must reach to warn half"
    )
    route: Text = Field(title="Route that the detours overload most")


def _read_the_evidence(learner: Learner, *, variant: Json = AS_WRITTEN) -> Json:
    _close(learner, variant=variant)
    hit = learner.tool("who_is_hit")["data"]
    overloaded = learner.tool("where_they_go")["data"]["overloaded"]
    routes = {each["id"]: each["route"] for each in learner.tool("network")["data"]["segments"]}
    return {
        "boarding_elsewhere": sum(at["riders"] for at in hit["boarding"] if at["stops_upstream"]),
        "stops_upstream": sum(
            2 * band["cumulative_riders"] < hit["displaced_riders"] for band in hit["upstream"]
        ),
        "route": next((routes[o["link"]] for o in overloaded if o["kind"] == "segment"), "none"),
    }


@exercise(
    "Trace the ripple",
    hint="Open the steps “Who is hit” and “Where they go”. The first adds up riders by how many "
    "stops upstream they board: find where its running total reaches half.",
    solution=_read_the_evidence,
    variants=drawn.RIPPLE,
    datasets=NYC,
)
def trace_the_ripple(
    world: Reader, reading: Reading, *, variant: Json | None = None
) -> Iterator[Check]:
    """A closure hurts people far from it. Close one stretch that overloads a route, such as the
    L, and read the evidence. How many displaced riders board somewhere other than a closed
    station? How many stops upstream must an alert reach to warn at least half of all displaced
    riders? Which route do their detours overload most?
    """
    state = State(world)
    if len(state.closures) != 1:
        yield Check(False, 10, _not_one_closure(state))
        return
    if variant and _fully_closed(state) != _wanted(state, variant):
        yield Check(False, 10, f"Close {variant['where']}, and nothing else.")
        return
    crowded = [
        over for over in measure_detours(Assignment(state))[0].overloaded if over.kind == "segment"
    ]
    if not (crowded or variant):
        yield Check(False, 10, "Your closure overloads no route. Reset, and try a busier stretch.")
        return
    hit = who_is_hit(world, NoArguments()).data
    yield Check(
        reading.boarding_elsewhere == hit.displaced_riders - hit.boarding_at_closed,
        3,
        f"{reading.boarding_elsewhere:,} is not how many of your {hit.displaced_riders:,} "
        "displaced riders board away from the closure. Leave out those at closed stations.",
    )
    half = next(band for band in hit.upstream if 2 * band.cumulative_riders >= hit.displaced_riders)
    yield Check(
        reading.stops_upstream == half.stops_upstream,
        4,
        "That is not the fewest stops that warn half. Follow the running total in “Who is hit”.",
    )
    if not crowded:
        yield Check(reading.route.casefold() == "none", 3, "Look at the overloads again.")
        return
    # "Most" can mean the fullest, or the most riders too many. Either is right.
    worst = {
        state.links[over.link].route
        for over in (crowded[0], max(crowded, key=lambda over: over.added))
    }
    try:
        route = find_route(reading.route, state)
    except UnknownName:
        yield Check(False, 3, f"“{reading.route}” names no one route. Give its letter or number.")
        return
    yield Check(
        route in worst,
        3,
        f"Your detours overload {counted(len(crowded), 'segment')}, and the worst is not on the "
        f"{route}.",
    )


def _approve_within_budget(learner: Learner, *, variant: Json = AS_WRITTEN) -> None:
    _close(learner, variant=variant)
    bridge = variant.get("stops") or {end: variant["stretch"][end] for end in ("from", "to")}
    plan = {"legs": [bridge | {"buses": variant["buses"]}]}
    plans = learner.run("review", plan)["result"]["plans"]
    learner.approve(next(plan for plan in plans if plan["drawn"])["decision_id"])


@exercise(
    "Fifteen buses",
    hint="The ranking knows nothing of your budget, and a bus has only so many places. One with "
    "stops fills them more than once, so draw your own. Rewind to take back an approval.",
    solution=_approve_within_budget,
    variants=drawn.BUSES,
    datasets=NYC,
)
def fifteen_buses(world: Reader, _: NoArguments, *, variant: Json = AS_WRITTEN) -> Iterator[Check]:
    """The L is closed from Bedford Av to 8 Av, and the depot can spare only 15 buses an hour.
    Close that stretch alone, then approve a plan within the budget that carries at least
    half of the riders who had no path.
    """
    state = State(world)
    if _fully_closed(state) != _wanted(state, variant):
        closed = counted(len(state.closed), "segment")
        reason = f"Close {variant['where']}, and nothing else. You have {closed} closed."
        yield Check(False, 2, reason)
        return
    yield Check(True, 2, "")
    if state.new_links:
        yield Check(False, 8, "There is no time to build a link. Rewind to before its approval.")
        return
    before, buses = stranded_by(state, sorted(_fully_closed(state))), state.buses
    if not buses:
        yield Check(False, 8, f"No shuttle is approved, so {before:,} riders an hour have no path.")
        return
    yield Check(
        buses <= variant["buses"],
        4,
        f"Your shuttles take {buses} buses an hour, {buses - variant['buses']} over the budget.",
    )
    served = before - Assignment(state).stranded.total()
    yield Check(
        2 * served >= before,
        4,
        f"Your shuttles carry {served:,} of the {before:,} riders an hour who had no path, "
        "which is under half.",
    )


def _close_53_st_tunnel(learner: Learner, *, variant: Json | None = None) -> None:
    tunnel = {"routes": ["E"], "from": "Court Sq", "to": "Lexington Av/53 St"}
    _close(learner, variant=variant or {"stretch": tunnel})


@exercise(
    "Bend without breaking",
    hint="A second way round is not enough: it needs room. Look for a busy route with another "
    "beside it that stops at the same stations, and close only one of them.",
    solution=_close_53_st_tunnel,
    variants=drawn.BEND,
    datasets=NYC,
)
def bend_without_breaking(
    world: Reader, _: NoArguments, *, variant: Json = AS_WRITTEN
) -> Iterator[Check]:
    """Find where the network has real redundancy. Close one stretch that displaces at least
    12,000 riders an hour, yet leaves nobody without a path and causes an overflow of at most 250,
    with no shuttles.
    """
    state = State(world)
    if len(state.closures) != 1:
        yield Check(False, 10, _not_one_closure(state))
        return
    if state.closures[0]["service"]:
        yield Check(False, 10, "Trains still run on your stretch. Reset, and close it fully.")
        return
    if state.shuttles or state.extra_trains or state.new_links:
        what = "a shuttle" if state.shuttles else "more service"
        yield Check(False, 10, f"You have approved {what}. Rewind to before the approval.")
        return
    route = variant.get("route")
    if route and any(state.links[segment].route != route for segment in state.closed):
        yield Check(False, 10, f"Close a stretch of the {variant['sign']} alone.")
        return
    displaced, many = state.displaced_riders, variant["riders"]
    yield Check(
        displaced >= many,
        3,
        f"Your closure displaces {displaced:,} riders an hour, short of {many:,}.",
    )
    if displaced < many:
        return
    detours = measure_detours(Assignment(state))[0]
    stranded = detours.stranded_riders
    yield Check(
        stranded <= variant["stranded"],
        7 if route else 3,
        f"{stranded:,} of your {displaced:,} displaced riders have no path at all.",
    )
    if stranded or route:
        return
    yield Check(
        detours.overflow <= LITTLE_OVERFLOW,
        4,
        f"Everyone has a path, but the detours overload {counted(len(detours.overloaded), 'link')}"
        f": the overflow is {detours.overflow:,}, above {LITTLE_OVERFLOW}.",
    )


def _cut_off_the_pelham_line(learner: Learner, *, variant: Json | None = None) -> None:
    pelham = {"routes": ["6"], "from": "3 Av-138 St", "to": "125 St"}
    _close(learner, variant=variant or {"stretch": pelham})


@exercise(
    "The weakest link",
    hint="The busiest hops all have a way round. Look for a long branch that meets no other route, "
    "and cut it where it joins the rest. Reset between tries.",
    solution=_cut_off_the_pelham_line,
    variants=drawn.WEAKEST,
)
def weakest_link(world: Reader, _: NoArguments, *, variant: Json | None = None) -> Iterator[Check]:
    """Find the network's worst single point of failure. Between two consecutive stops, close one
    route or all of them, so that more riders have no path than after any other such closure.
    Shuttles don't count.
    """
    state, route = State(world), variant["route"] if variant else None
    closed = [state.links[segment] for segment in _fully_closed(state)]
    routes, apart = {link.route for link in closed}, hops(closed)
    if not any(len(hop) >= len(closed) for hop in as_closed(state, apart, closed)):
        some = counted(len(apart), "hop")
        yield Check(False, 1, f"You have {some} closed. Close one, between two consecutive stops.")
        return
    if variant and route not in routes:
        yield Check(False, 1, f"Close a hop of the {variant['sign']}.")
        return
    yield Check(True, 1, "")
    alone = not variant and len(routes) == 1
    most = worst_hop(state, hops_by_route(state) if alone else hops_of(state, route))[0]
    stranded = stranded_by(state, sorted(_fully_closed(state)))
    if most and not stranded:
        displaced = state.displaced_riders
        reason = f"Your hop displaces {displaced:,} riders an hour, and leaves none without a path."
        yield Check(False, 9, reason)
        return
    yield Check(True, 2, "")
    worse = f"Your hop strands {stranded:,} riders an hour, and another strands more."
    yield Check(2 * stranded >= most, 3, worse)
    if 2 * stranded >= most:
        yield Check(stranded >= most, 4, worse)


EXERCISES: list[Exercise[Any]] = [
    close_the_l,
    trace_the_ripple,
    fifteen_buses,
    bend_without_breaking,
    weakest_link,
]
