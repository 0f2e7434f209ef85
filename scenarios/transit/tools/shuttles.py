"""Tools that suggest shuttle plans and test them on forks."""

from forkyard.kit import Answer, BadInput, Fork, Reader, answered, tool, what_if
from forkyard.kit.wording import counted
from scenarios.transit.analysis import costs
from scenarios.transit.analysis.bridges import GainEstimator, possible_bridges, shortlist
from scenarios.transit.analysis.capacity import max_flows, totals
from scenarios.transit.analysis.detours import measure_detours
from scenarios.transit.analysis.names import StationFinder
from scenarios.transit.analysis.state import State
from scenarios.transit.models.answers import BusLink, Figures, ShuttleOptions, Trial
from scenarios.transit.models.network import Leg, Steering
from scenarios.transit.models.requests import LegRequest, PlanRequest, Search
from scenarios.transit.queries import reads
from scenarios.transit.queries.paths import INDEX_MOVES, INDEXED_PATHS
from scenarios.transit.queries.writes import ADOPT_PLAN, Adoption


@tool("Find shuttle bridges")
def find_shuttles(world: Reader, search: Search) -> Answer[ShuttleOptions]:
    """Plans worth testing: short bus bridges of one leg and two, or steering alone."""
    state = State(world)
    carried = max_flows(state)
    copes = not state.stranded and not any(each.figures.shortfall for each in carried)
    bridges = [] if copes else possible_bridges(state, carried)
    plans = []
    if bridges:
        now = GainEstimator.now(state, carried)
        every = (PlanRequest(legs=[now.size(bridge).leg]) for bridge in sorted(bridges))
        plans = list(every) if search.every else shortlist(now, bridges)
    cited = [state.last_bridge] if plans and state.last_bridge else []
    within = f"within {state.assumed.max_bridge_meters / 1000:g} km"
    if copes:
        summary = "The open network copes, so the plan is to steer riders and add no buses."
    elif plans:
        found = counted(len(bridges), "possible bridge")
        summary = (
            f"{counted(len(plans), 'plan')} to test, from {found} {within}.{_sizing_note(state)}"
        )
    else:
        summary = (
            f"The network falls short, but no bridge {within} helps: steering is all that is left."
        )
    data = ShuttleOptions(
        copes=copes,
        buses=state.buses,
        bridges_considered=len(bridges),
        plans=plans or [PlanRequest()],
        weights=state.weights,
        bridge_percent=state.bridge_percent,
    )
    return answered(summary, data, cited)


def _sizing_note(state: State) -> str:
    if state.last_bridge is None:
        return ""
    change = round(10_000 / state.bridge_percent) - 100
    size = f"{abs(change)}% {'larger' if change > 0 else 'smaller'}" if change else "as planned"
    example = " (example data)" if state.last_bridge.example else ""
    return f" The last bridge carried {state.bridge_percent}% of plan{example}, so each is {size}."


@what_if("Test a plan on a fork")
def try_plan(fork: Fork, plan: PlanRequest) -> Answer[Trial]:
    """Add a plan's shuttles to a fork, then reroute displaced riders and redo the max flow."""
    # State reads lazily, so its links, first needed below the write, include the new ones.
    state = State(fork)
    finder = StationFinder(state)
    legs = [_leg(state, finder, request) for request in plan.legs]
    links = bus_links(state, legs)
    unsteered = Steering(alert_stations=[], avoid=[], prefer=[])
    fork.write(ADOPT_PLAN, Adoption(links=links, steering=unsteered))
    fork.change(INDEX_MOVES)

    detours, steering = measure_detours(state, INDEXED_PATHS)
    capacity = totals(state, max_flows(state))
    data = Trial(
        demand=state.demand,
        title=_title(state, legs),
        legs=legs,
        links=links,
        steering=steering,
        after=Figures(
            stranded_riders=detours.stranded_riders,
            max_flow=capacity.max_flow,
            shortfall=capacity.shortfall,
            overflow=detours.overflow,
            buses=state.buses,
        ),
        overloaded=detours.overloaded,
        cut_off_stations=capacity.cut_off_stations,
        checks=[each.check for each in capacity.directions],
    )
    repaired = any(check.outcome == "repaired" for check in data.checks)
    summary = (
        f"{data.title}: {detours.stranded_riders:,} riders an hour have no path "
        f"({data.demand} demand{'; max flow repaired' if repaired else ''})."
    )
    return answered(summary, data, [state.last_bridge] if legs and state.last_bridge else [])


def _leg(state: State, finder: StationFinder, request: LegRequest) -> Leg:
    start = state.stations[finder.find(request.from_, "from")]
    end = state.stations[finder.find(request.to, "to")]
    if start is end:
        raise BadInput(f"A shuttle needs two stations, and both ends are {start.name}.")
    meters, most = costs.meters_between(start, end), state.assumed.max_bridge_meters
    if meters > most:
        raise BadInput(
            f"{start.name} is {meters:,} m from {end.name}; a shuttle spans {most:,} m at most."
        )
    seconds = costs.bus_seconds(state.assumed, meters)
    return Leg(from_=start.id, to=end.id, buses=request.buses, meters=meters, seconds=seconds)


def bus_links(state: State, legs: list[Leg]) -> list[BusLink]:
    first_id = state.graph.read(reads.LAST_LINK)[0]["id"] + 1
    ways = [(leg, *ends) for leg in legs for ends in ((leg.from_, leg.to), (leg.to, leg.from_))]
    return [
        BusLink(
            id=number,
            start=start,
            end=end,
            buses=leg.buses,
            meters=leg.meters,
            seconds=leg.seconds,
            capacity=state.bus_places(leg.buses),
            weight=costs.link_weight(
                number, costs.boarding_seconds(state.assumed, leg.buses) + leg.seconds
            ),
        )
        for number, (leg, start, end) in enumerate(ways, first_id)
    ]


def _title(state: State, legs: list[Leg]) -> str:
    if not legs:
        return "Steer riders, with no new buses"
    bridges = (f"{state.name(leg.from_)} ↔ {state.name(leg.to)}" for leg in legs)
    buses = counted(sum(leg.buses for leg in legs), "bus", "buses")
    return f"{' and '.join(bridges)}, {buses} an hour"
