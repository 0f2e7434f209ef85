"""What the detours do to the network, and what riders should be told."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from forkyard.kit import Statement
from scenarios.transit.analysis.paths import reroute
from scenarios.transit.analysis.state import State
from scenarios.transit.models import Detours, LinkRiders, Overload, StationRiders, Steering
from scenarios.transit.queries.paths import FASTEST_PATHS

GAINS_SHOWN = 150


def tally(riders_at: Iterable[tuple[str, int]]) -> list[StationRiders]:
    """Riders by station, most first."""
    totals: Counter[str] = Counter()
    for station, riders in riders_at:
        totals[station] += riders
    ranked = sorted(totals.items(), key=lambda total: (-total[1], total[0]))
    return [StationRiders(station=station, riders=riders) for station, riders in ranked]


def added_overflow(over: Overload) -> int:
    return over.load - max(over.capacity, over.baseline)


def follow(state: State, paths: Statement = FASTEST_PATHS) -> tuple[Detours, Steering]:
    rerouted = reroute(state, paths)
    loads = {k.id: state.staying[k.id] + rerouted.riders_on[k.id] for k in state.open_links}
    overloaded = [
        Overload(
            link=link.id,
            kind=link.kind,
            from_=link.start,
            to=link.end,
            baseline=link.load,
            load=loads[link.id],
            capacity=link.capacity,
        )
        for link in state.open_links
        if loads[link.id] > max(link.capacity, link.load)
    ]
    gained = Counter({link.id: loads[link.id] - link.load for link in state.open_links})
    stranded = sum(flow.riders for flow in state.stranded)
    detours = Detours(
        demand=state.demand,
        rerouted_riders=sum(flow.riders for flow in state.displaced) - stranded,
        stranded_riders=stranded,
        overflow=sum(map(added_overflow, overloaded)),
        overloaded=sorted(overloaded, key=lambda over: -Fraction(over.load, over.capacity)),
        gains=[LinkRiders(link=k, riders=n) for k, n in (+gained).most_common(GAINS_SHOWN)],
        stranded_origins=tally((flow.origin, flow.riders) for flow in state.stranded),
        stranded_destinations=tally((flow.destination, flow.riders) for flow in state.stranded),
        paths_checked=rerouted.paths_checked,
    )
    crowded = [over for over in overloaded if over.kind == "segment"]
    corridors = {(over.from_, over.to) for over in crowded}
    steering = Steering(
        alert_stations=sorted({flow.origin for flow in state.displaced}),
        avoid=[over.link for over in crowded],
        prefer=[
            link.id
            for link in state.open_links
            if link.route and (link.start, link.end) in corridors and loads[link.id] < link.capacity
        ],
    )
    return detours, steering
