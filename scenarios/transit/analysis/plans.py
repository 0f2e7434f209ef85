"""Turns a requested plan into what it adds to the graph, and what it takes to run."""

from collections import Counter
from dataclasses import dataclass
from itertools import count, pairwise

from forkyard.kit import BadInput
from forkyard.kit.wording import counted
from scenarios.transit.analysis import costs, more_trains
from scenarios.transit.analysis.names import StationFinder, find_route
from scenarios.transit.analysis.state import State
from scenarios.transit.models.answers import BusLink, BusStop, Service
from scenarios.transit.models.network import ExtraTrains, Leg, NewLink
from scenarios.transit.models.requests import LegRequest, LinkRequest, PlanRequest, TrainsRequest
from scenarios.transit.models.wording import listing

# A link's weight has 16 bits for its seconds, a wait included.
MAX_HOP_SECONDS = 60_000


@dataclass(frozen=True)
class Additions:
    legs: list[Leg]
    trains: list[ExtraTrains]
    new_links: list[NewLink]


def resolve_plan(state: State, plan: PlanRequest) -> Additions:
    finder = StationFinder(state)
    return Additions(
        [_leg(state, finder, request) for request in plan.legs],
        _trains(state, plan.trains),
        [_new_link(state, finder, request) for request in plan.new_links],
    )


def _leg(state: State, finder: StationFinder, request: LegRequest) -> Leg:
    # The closed stations come first, so that 8 Av is the L's when the L is closed.
    scopes = [*state.closed_stretches, state.stations]
    named = [
        (request.from_, "from"),
        *((stop, "stops") for stop in request.stops),
        (request.to, "to"),
    ]
    stops = [finder.find(name, argument, *scopes) for name, argument in named]
    if len(set(stops)) < len(stops):
        twice = state.stations[Counter(stops).most_common(1)[0][0]].name
        raise BadInput(f"A shuttle needs two stations or more, each once, and has {twice} twice.")
    assumed, hops = state.assumed, [_meters(state, *hop) for hop in pairwise(stops)]
    for hop, meters in zip(pairwise(stops), hops, strict=True):
        first, last = (state.stations[key].name for key in hop)
        is_bridge = any(stretch.issuperset(hop) for stretch in state.closed_stretches)
        if meters > assumed.max_bridge_meters and not is_bridge:
            raise BadInput(
                f"{first} is {meters:,} m from {last}. Off a closed stretch, a shuttle spans "
                f"{assumed.max_bridge_meters:,} m at most. Add a stop, or change that assumption."
            )
        _check_hop(costs.bus_seconds(assumed, meters), first, last)
    seconds = costs.bus_seconds(assumed, hops[0])
    if request.stops:
        seconds = assumed.bus_seconds + sum(costs.hop_seconds(assumed, each) for each in hops)
    return Leg(
        from_=stops[0],
        to=stops[-1],
        stops=stops[1:-1],
        buses=request.buses,
        meters=sum(hops),
        seconds=seconds,
    )


def _trains(state: State, requests: list[TrainsRequest]) -> list[ExtraTrains]:
    wanted, totals = Counter[str](), state.extra_trains.copy() if requests else Counter[str]()
    for request in requests:
        route = find_route(request.route, state)
        if not any(link.route == route for link in state.open_links):
            raise BadInput(f"Nobody can ride the {state.sign(route)} now, so it can't gain trains.")
        track = more_trains.Track(state, totals, route)
        if full := track.overfilled_by(request.trains):
            room = track.room or "no"
            raise BadInput(
                f"The {state.sign(route)} has room for {room} more: its track from "
                f"{state.name(full.start)} to {state.name(full.end)} takes "
                f"{state.assumed.track_trains} trains an hour, of all its routes together."
            )
        totals[route] += request.trains
        wanted[route] += request.trains
    return [ExtraTrains(route=route, trains=trains) for route, trains in wanted.items()]


def _new_link(state: State, finder: StationFinder, request: LinkRequest) -> NewLink:
    start, end = finder.find(request.from_, "from"), finder.find(request.to, "to")
    first, last = state.stations[start].name, state.stations[end].name
    if start == end:
        raise BadInput(f"A link needs two stations, and both ends are {first}.")
    meters, assumed = _meters(state, start, end), state.assumed
    seconds = 60 * (request.minutes or 0) or assumed.stop_seconds + 36 * meters // (
        10 * assumed.link_kmh
    )
    _check_hop(seconds, first, last)
    return NewLink(from_=start, to=end, trains=request.trains, meters=meters, seconds=seconds)


def _meters(state: State, start: str, end: str) -> int:
    return costs.meters_between(state.stations[start], state.stations[end])


def _check_hop(seconds: int, first: str, last: str) -> None:
    if seconds > MAX_HOP_SECONDS:
        raise BadInput(f"From {first} to {last} would take over {MAX_HOP_SECONDS // 3600} hours.")


def bus_links(state: State, legs: list[Leg], first_id: int) -> tuple[list[BusLink], list[BusStop]]:
    """A leg with no stops on the way has its wait in its links. Any other has platforms."""
    assumed, links, stops = state.assumed, list[BusLink](), list[BusStop]()
    for leg in legs:
        wait = costs.boarding_seconds(assumed, leg.buses)
        line = f"shuttle:{first_id + len(links)}" if leg.stops else None
        for station in leg.stations if line else ():
            board = costs.board_weight(station, line or "", wait + assumed.bus_seconds)
            alight = costs.alight_weight(station, line or "")
            stops.append(BusStop(station=station, line=line or "", board=board, alight=alight))
        for hop in pairwise(leg.stations):
            meters = _meters(state, *hop) if line else leg.meters
            seconds = costs.hop_seconds(assumed, meters) if line else leg.seconds
            for start, end in hop, hop[::-1]:
                number = first_id + len(links)
                links.append(
                    BusLink(
                        id=number,
                        start=start,
                        end=end,
                        buses=leg.buses,
                        meters=meters,
                        seconds=seconds,
                        capacity=state.bus_places(leg.buses),
                        weight=costs.link_weight(number, seconds if line else wait + seconds),
                        line=line,
                    )
                )
    return links, stops


def graph_changes(state: State, plan: Additions) -> tuple[list[BusLink], Service | None]:
    """The plan's bus links, and all else that it changes, if anything."""
    first_id = max(state.links) + 1
    links, stops = bus_links(state, plan.legs, first_id)
    if not (stops or plan.trains or plan.new_links):
        return links, None
    ways = [
        (each, *ends)
        for each in plan.new_links
        for ends in ((each.from_, each.to), (each.to, each.from_))
    ]
    new_links = [
        BusLink(
            id=number,
            start=start,
            end=end,
            buses=link.trains,
            meters=link.meters,
            seconds=link.seconds,
            capacity=link.trains * state.assumed.link_capacity,
            weight=costs.link_weight(
                number, costs.boarding_seconds(state.assumed, link.trains) + link.seconds
            ),
        )
        for number, (link, start, end) in zip(count(first_id + len(links)), ways, strict=False)
    ]
    totals = state.extra_trains + Counter({each.route: each.trains for each in plan.trains})
    service = Service(
        **dict(more_trains.changes(state, totals)),
        stops=stops,
        new_links=new_links,
        trains=plan.trains,
        lasting=not state.closures,
    )
    return links, service


def vehicles_and_cost(state: State, plan: Additions) -> tuple[int, int]:
    """The vehicles that keep up the plan's departures, and what they cost an hour."""
    assumed = state.assumed
    services = [(leg.buses, 2 * leg.seconds, assumed.bus_cost) for leg in plan.legs]
    services += [(link.trains, 2 * link.seconds, assumed.train_cost) for link in plan.new_links]
    for extra in plan.trains:
        link = next(link for link in state.links.values() if link.route == extra.route)
        is_bus_sized = link.capacity <= 2 * assumed.bus_capacity * (link.trains or 1)
        rate = assumed.bus_cost if is_bus_sized else assumed.train_cost
        services.append((extra.trains, more_trains.round_trip_seconds(state, extra.route), rate))
    fleets = [
        (-(-departures * (seconds + 2 * 60 * assumed.layover_minutes) // 3600), rate)
        for departures, seconds, rate in services
    ]
    return sum(size for size, _ in fleets), sum(size * rate for size, rate in fleets)


def title(state: State, plan: Additions) -> str:
    parts = []
    if plan.legs:
        buses = counted(sum(leg.buses for leg in plan.legs), "bus", "buses")
        parts.append(f"{listing([_name(state, leg) for leg in plan.legs])}, {buses} an hour")
    for extra in plan.trains:
        more = counted(extra.trains, "more train")
        parts.append(f"{more} an hour on the {state.sign(extra.route)}")
    for link in plan.new_links:
        ends = f"{state.name(link.from_)} ↔ {state.name(link.to)}"
        parts.append(f"A new link {ends}, {counted(link.trains, 'train')} an hour")
    return "; ".join(parts) or "Steer riders, with no new buses"


def _name(state: State, leg: Leg) -> str:
    stops = f" with {counted(len(leg.stops), 'stop')}" if leg.stops else ""
    return f"{state.name(leg.from_)} ↔ {state.name(leg.to)}{stops}"
