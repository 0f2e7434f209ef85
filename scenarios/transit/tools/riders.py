"""Routes for one rider at a time: on request, and for example riders once a plan is approved."""

from collections.abc import Iterator

from forkyard.kit import Answer, BadInput, Finding, NoArguments, Reader, Row, answered, tool
from forkyard.kit.wording import counted
from scenarios.transit.analysis.names import StationFinder
from scenarios.transit.analysis.state import State
from scenarios.transit.analysis.trips import Planner, planning
from scenarios.transit.models.riders import Advisory, Itinerary, RiderDesk, Trip, TripRequest
from scenarios.transit.models.wording import listing
from scenarios.transit.queries import reads


@tool("Plan a trip")
def plan_trip(world: Reader, request: TripRequest) -> Answer[Trip]:
    """The fastest route as things stand, step-free if asked, and clear of remembered outages."""
    state = State(world)
    finder, step_free = StationFinder(state), request.step_free
    pair = finder.find(request.from_, "from"), finder.find(request.to, "to")
    first, last = map(state.name, pair)
    if pair[0] == pair[1]:
        raise BadInput(f"A trip needs two stations, and both ends are {first}.")
    with planning(state) as planner:
        route = planner.routes([pair], "steered", step_free=step_free).get(pair)
        cited = []
        if step_free and planner.elevators:
            blocked = planner.routes([pair], "steered", step_free=True, outages=False)
            cited = planner.elevator_reports(route or (), *blocked.values())
        itinerary = planner.itinerary(route) if route else None
    access = world.read(reads.DESK)[0]["access"]
    data = Trip(from_=pair[0], to=pair[1], step_free=step_free, itinerary=itinerary, access=access)
    kind = "step-free route" if step_free else "route"
    summary = f"No {kind} is known from {first} to {last}."
    if itinerary:
        summary = f"The {kind} from {first} is {itinerary.text}: {itinerary.minutes} minutes."
    return answered(" ".join([summary, *dict.fromkeys(each.text for each in cited)]), data, cited)


@tool("The rider desk")
def rider_desk(world: Reader, _: NoArguments) -> Answer[RiderDesk]:
    """Once a plan is approved: a new route and an advisory for each affected example rider."""
    state = State(world)
    desk, riders = world.read(reads.DESK)[0], world.read(reads.RIDERS)
    about = {"example_riders": len(riders), "access": desk["access"]}
    # A closure that came after the latest approval has not been handed off.
    handed_off = [each for each in state.closures if each["id"] < (desk["plan"] or 0)]
    if not handed_off:
        data = RiderDesk(state="waiting" if state.closures else "idle", advisories=[], **about)
        why = "a person approves a plan" if state.closures else "something is closed"
        return answered(f"No rider hears anything until {why}.", data)
    disrupted = {segment for each in handed_off for segment in each["segments"]}
    with planning(state) as planner:
        advised = [
            each
            for step_free in (True, False)
            for each in _advise(state, planner, riders, disrupted, step_free)
        ]
    advisories = [advisory for advisory, _ in advised]
    stuck = sum(each.itinerary is None for each in advisories)
    summary = (
        f"{len(advisories)} of {counted(len(riders), 'example rider')} affected: "
        f"{len(advisories) - stuck} with a route, {stuck or 'none'} without."
    )
    data = RiderDesk(state="handed_off", advisories=advisories, **about)
    return answered(summary, data, [finding for _, cited in advised for finding in cited])


def _advise(
    state: State, planner: Planner, everyone: list[Row], disrupted: set[int], step_free: bool
) -> Iterator[tuple[Advisory, list[Finding]]]:
    names = {
        (r["origin"], r["destination"]): r["name"] for r in everyone if r["step_free"] == step_free
    }
    usual = planner.routes(names, "usual", step_free=step_free)
    hit = [p for p in names if any(m.link and m.link.id in disrupted for m in usual.get(p, ()))]
    fastest = planner.routes(hit, "now", step_free=step_free)
    steered = planner.routes(hit, "steered", step_free=step_free)
    blocked = planner.routes(hit, "steered", step_free=True, outages=False) if step_free else {}
    for pair in hit:
        route = steered.get(pair, [])
        cited = planner.elevator_reports(route, blocked.get(pair, ())) if step_free else []
        before = planner.itinerary(usual[pair], usual=True)
        after = planner.itinerary(route) if route else None
        spared = (move.link for move in fastest.get(pair, ()) if move.link and move not in route)
        crowded = sorted({state.sign(k.route or "") for k in spared if k.id in planner.crowded})
        notes = dict.fromkeys(finding.text for finding in cited)
        advisory = Advisory(
            rider=names[pair],
            from_=pair[0],
            to=pair[1],
            step_free=step_free,
            usual=before,
            itinerary=after,
            steered=bool(crowded),
            text=" ".join([_advice(state, pair[0], before, after, crowded, step_free), *notes]),
        )
        yield advisory, cited


def _advice(
    state: State,
    origin: str,
    usual: Itinerary,
    route: Itinerary | None,
    crowded: list[str],
    step_free: bool,
) -> str:
    if route is None:
        kind = "step-free route" if step_free else "route"
        return f"Your usual trip is disrupted, and no {kind} is known. Ask staff for help."
    longer = route.minutes - usual.minutes
    change = f"{counted(abs(longer), 'minute')} {'more' if longer > 0 else 'less'} than usual"
    words = (
        f"From {state.stations[origin].name}, take {route.text}: {route.minutes} minutes, "
        f"{change if longer else 'as usual'}{', and step-free throughout' if step_free else ''}."
    )
    return f"{words} It avoids crowded segments of the {listing(crowded)}." if crowded else words
