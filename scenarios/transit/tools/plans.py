"""Tools that suggest plans and test them on forks."""

from forkyard.kit import Answer, Fork, NoArguments, Reader, answered, tool, what_if
from forkyard.kit.wording import counted
from scenarios.transit.analysis import plans, remedies
from scenarios.transit.analysis.assignment import Assignment
from scenarios.transit.analysis.bridges import GainEstimator, possible_bridges, shortlist
from scenarios.transit.analysis.capacity import max_flows, totals
from scenarios.transit.analysis.detours import measure_detours, overloads
from scenarios.transit.analysis.state import State
from scenarios.transit.models.answers import Figures, Improvements, ShuttleOptions, Trial
from scenarios.transit.models.network import Steering
from scenarios.transit.models.requests import PlanRequest, Search
from scenarios.transit.queries.writes import adoption


@tool("Find remedies", reusable=True)
def find_shuttles(world: Reader, search: Search) -> Answer[ShuttleOptions]:
    """Plans worth testing: a bus bridge along the closure, short shuttles, and more trains."""
    state = State(world)
    riders, carried = Assignment(state), max_flows(state)
    is_short = bool(riders.stranded) or any(each.figures.shortfall for each in carried)
    copes = not is_short and not overloads(riders)
    bridges, shuttles = possible_bridges(riders, carried) if is_short else [], list[PlanRequest]()
    if bridges:
        now = GainEstimator.now(riders, carried)
        every = (PlanRequest(legs=[now.size(bridge).leg]) for bridge in sorted(bridges))
        shuttles = list(every) if search.every else shortlist(now, bridges)
    found = shuttles if search.every else _with_remedies(riders, shuttles)
    if copes:
        found.insert(0, PlanRequest())
    verdict = "The open network copes" if copes else "The open network doesn't cope"
    has_buses = any(plan.legs for plan in found)
    summary = f"{verdict}, and there is nothing to do but steer riders."
    if any(plan != PlanRequest() for plan in found):
        within = f"within {state.assumed.max_bridge_meters / 1000:g} km"
        looked = (
            f", after a look at {counted(len(bridges), 'possible shuttle')} {within}"
            if is_short
            else ""
        )
        summary = f"{verdict}: {counted(len(found), 'plan')} to test{looked}."
    data = ShuttleOptions(
        copes=copes,
        buses=state.buses,
        bridges_considered=len(bridges),
        plans=found or [PlanRequest()],
        weights=state.weights,
        bridge_percent=state.bridge_percent,
        assumed=state.changeable,
    )
    if has_buses and state.last_bridge:
        return answered(summary + _sizing_note(state), data, [state.last_bridge])
    return answered(summary, data)


def _with_remedies(riders: Assignment, shuttles: list[PlanRequest]) -> list[PlanRequest]:
    """Add the bus bridge, and more trains: with that, and with the last shuttle or else alone."""
    along = [PlanRequest(legs=legs)] if (legs := remedies.bus_bridges(riders)) else []
    found = [*along, *(plan for plan in shuttles if not _is_among(plan, along))]
    if trains := remedies.relief_trains(riders):
        partners = [*along, *(found[len(along) :][-1:] or [PlanRequest()])]
        found += [PlanRequest(legs=plan.legs, trains=trains) for plan in partners]
    return found


def _is_among(plan: PlanRequest, others: list[PlanRequest]) -> bool:
    def shape(each: PlanRequest) -> set[tuple[frozenset[str], int]]:
        return {(frozenset([leg.from_, *leg.stops, leg.to]), leg.buses) for leg in each.legs}

    return shape(plan) in map(shape, others)


def _sizing_note(state: State) -> str:
    change = round(10_000 / state.bridge_percent) - 100
    size = f"{abs(change)}% {'larger' if change > 0 else 'smaller'}" if change else "as planned"
    example = " (example data)" if state.last_bridge and state.last_bridge.example else ""
    return f" The last bridge carried {state.bridge_percent}% of plan{example}, so each is {size}."


@tool("Find improvements", reusable=True)
def find_improvements(world: Reader, _: NoArguments) -> Answer[Improvements]:
    """Plans worth testing with nothing closed: more trains on each of the fullest routes."""
    state = State(world)
    trains = remedies.improving_trains(Assignment(state))
    data = Improvements(
        plans=[PlanRequest(trains=[each]) for each in trains],
        buses=state.buses,
        weights=state.weights,
        assumed=state.changeable,
    )
    if not trains:
        return answered("No route's track has room for more trains.", data)
    routes = state.signs(each.route for each in trains)
    return answered(f"The fullest routes with room on their track: the {routes}.", data)


@what_if("Test a plan on a fork", reusable=True)
def try_plan(fork: Fork, plan: PlanRequest) -> Answer[Trial]:
    """Add a plan's shuttles, trains and links to a fork, then reroute riders and redo the flow."""
    before = State(fork)
    added = plans.resolve_plan(before, plan)
    links, service = plans.graph_changes(before, added)
    title, (vehicles, cost) = plans.title(before, added), plans.vehicles_and_cost(before, added)
    fork.write(*adoption(links, service, Steering(alert_stations=[], avoid=[], prefer=[])))

    state = State(fork)
    detours, steering = measure_detours(Assignment(state))
    capacity = totals(state, max_flows(state, merged=True))
    data = Trial(
        demand=state.demand,
        title=title,
        legs=added.legs,
        trains=added.trains,
        new_links=added.new_links,
        links=links,
        service=service,
        steering=steering,
        after=Figures.of(detours, capacity, state.buses),
        vehicles=vehicles,
        cost=cost,
        overloaded=detours.overloaded,
        gains=detours.gains if added.trains or added.new_links else [],
        cut_off_stations=capacity.cut_off_stations,
        checks=[each.check for each in capacity.directions],
        paths_checked=detours.paths_checked,
    )
    lost = detours.lost_rider_minutes or 0
    repaired = any(check.outcome == "repaired" for check in data.checks)
    summary = (
        f"{title}: {detours.stranded_riders:,} riders an hour have no path, and {abs(lost):,} "
        f"rider-minutes are {'saved' if lost < 0 else 'lost'} "
        f"({data.demand} demand{'; max flow repaired' if repaired else ''})."
    )
    return answered(summary, data, [state.last_bridge] if added.legs and state.last_bridge else [])
