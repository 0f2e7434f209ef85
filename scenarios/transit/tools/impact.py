"""Tools that measure who is displaced, where they go, and whether they fit."""

from collections import Counter
from itertools import accumulate

from forkyard.kit import Answer, NoArguments, Reader, answered, tool
from forkyard.kit.reach import neighbours, search
from forkyard.kit.wording import counted
from scenarios.transit.analysis import detours
from scenarios.transit.analysis.assignment import Assignment
from scenarios.transit.analysis.capacity import max_flows, totals
from scenarios.transit.analysis.state import State
from scenarios.transit.models import answers
from scenarios.transit.models.wording import listing


@tool("Who is hit", reusable=True)
def who_is_hit(world: Reader, _: NoArguments) -> Answer[answers.Hit]:
    """Riders whose usual path uses a closed segment, and how many stops upstream they board."""
    state = State(world)
    closed = [state.links[segment] for segment in state.closed]
    closed_stations = sorted({station for link in closed for station in (link.start, link.end)})
    upstream = neighbours(
        (link.end, link.start) for link in state.usable_links if link.is_timetabled
    )
    stops: dict[str, int] = {}
    for station, nearer in search(closed_stations, upstream).items():
        stops[station] = 0 if nearer is None else stops[nearer] + 1

    origins, _destinations = state.arrays.ends(state.displaced.pairs)
    boarding = [
        answers.Boarding(station=at.station, riders=at.riders, stops_upstream=stops[at.station])
        for at in detours.riders_by_station(state, origins, state.displaced.riders)
    ]
    riders: Counter[int] = Counter()
    for at in boarding:
        riders[at.stops_upstream] += at.riders
    bands = [riders[distance] for distance in range(max(riders, default=-1) + 1)]
    data = answers.Hit(
        demand=state.demand,
        closed_segments=state.closed,
        closed_stations=closed_stations,
        displaced_riders=riders.total(),
        displaced_pairs=len(set(state.displaced.pairs.tolist())),
        boarding_at_closed=riders[0],
        upstream=[
            answers.UpstreamBand(
                stops_upstream=distance, riders=riders[distance], cumulative_riders=so_far
            )
            for distance, so_far in enumerate(accumulate(bands))
        ],
        boarding=boarding,
        closures=state.closure_records,
    )
    summary = (
        f"{data.displaced_riders:,} riders an hour lose their usual trip, and "
        f"{data.boarding_at_closed:,} of them board at a closed station ({data.demand} demand)."
    )
    return answered(_no_impact_summary(state) or summary, data)


@tool("Where they go", reusable=True)
def where_they_go(world: Reader, _: NoArguments) -> Answer[answers.Detours]:
    """Displaced riders' fastest open paths: what they overload, who has none, and the time lost."""
    state = State(world)
    data, _steering = detours.measure_detours(Assignment(state))
    crowding = "overload nothing"
    if data.overloaded:
        worst = max(data.overloaded, key=lambda over: over.added)
        route = state.links[worst.link].route
        crowding = (
            f"overload {counted(len(data.overloaded), 'link')}, most of all "
            f"{f'the {state.sign(route)}' if route else f'a {worst.kind}'} at "
            f"{worst.load / max(worst.capacity, 1):.0%} of capacity"
        )
    summary = (
        f"{data.rerouted_riders:,} riders an hour find another way and {crowding}; "
        f"{data.stranded_riders:,} have no path ({data.demand} demand). "
        f"{_time_lost(data)}"
    )
    if not state.displaced_riders and data.added_rider_minutes:
        summary = f"Nobody is displaced ({data.demand} demand). {_time_lost(data)}"
        return answered(summary, data)
    return answered(_no_impact_summary(state) or summary, data)


def _time_lost(data: answers.Detours) -> str:
    if (lost := data.lost_rider_minutes or 0) < 0:
        return f"Riders save {-lost:,} minutes an hour."
    each = f", counting {data.stranded_minutes} for each who has no path" * bool(
        data.stranded_riders
    )
    return f"They lose {lost:,} rider-minutes an hour{each}."


@tool("What the network can still carry", reusable=True)
def what_it_carries(world: Reader, _: NoArguments) -> Answer[answers.Capacity]:
    """The certified max flow of displaced riders each way, its min cut, and who is cut off."""
    state = State(world)
    data = totals(state, max_flows(state))
    cut_off = listing([state.name(key) for key in data.cut_off_stations])
    repairs = [
        f"algo.maxFlow said {each.check.engine_flow:,} for the {each.direction} direction, "
        f"repaired to {each.max_flow:,}"
        for each in data.directions
        if each.check.outcome == "repaired"
    ]
    summary = (
        f"Spare capacity can move {data.max_flow:,} of the {data.required_flow:,} riders an hour "
        f"who need it ({data.demand} demand){cut_off and f', with {cut_off} cut off'}; "
        f"{'; '.join(repairs) or 'the max flow is certified'}."
    )
    return answered(_no_impact_summary(state) or summary, data)


@tool("Headroom", reusable=True)
def headroom(world: Reader, _: NoArguments) -> Answer[answers.Headroom]:
    """How much more demand fits before the first segment fills, now and with nothing closed."""
    state = State(world)
    riders = Assignment(state)
    usual = state.arrays.links["load"]
    data = answers.Headroom(
        demand=state.demand,
        now=detours.tightest(state, riders.loads, detours.riders_with_a_path(riders)),
        usual=detours.tightest(state, usual, state.facts["city"]["riders"], usual=True),
    )
    if not data.now:
        return answered(f"Nobody rides a train ({data.demand} demand).", data)
    first = data.now[0]
    where = (
        f"the {state.sign(first.route)} from {state.name(first.from_)} to {state.name(first.to)}"
    )
    more = f"{first.percent}%, or {first.riders:,} riders an hour"
    summary = f"Demand can grow by {more}, before {where} fills"
    if stranded := riders.stranded.total():
        summary += f", but {stranded:,} riders have no path at all"
    elif state.shuttles:
        summary += ", though a shuttle may fill sooner"
    if first.percent < 0:
        summary = f"There is none: demand must fall by {-first.percent}% for {where} to fit"
    return answered(f"{summary} ({data.demand} demand).", data)


def _no_impact_summary(state: State) -> str:
    if not state.closed:
        return "Nothing is closed, so nobody is displaced."
    if not state.displaced_riders:
        return f"Nobody's usual path uses what is closed ({state.demand} demand)."
    return ""
