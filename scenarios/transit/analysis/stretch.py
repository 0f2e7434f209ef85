"""Turns two stations on some routes into the segments to close."""

from itertools import pairwise

from forkyard.kit import BadInput, NotInGraph, Row, Suggestion, UnknownName
from forkyard.kit.reach import Arc, neighbours, search, trace
from scenarios.transit.analysis.names import StationFinder, find_routes
from scenarios.transit.analysis.state import State
from scenarios.transit.models.network import Direction
from scenarios.transit.models.requests import MAX_ROUTES, Stretch
from scenarios.transit.models.wording import listing
from scenarios.transit.queries.writes import CloseParameters

# Nobody means a side of a ring that is over this many times as long as the other.
MAX_SIDE_RATIO = 3


def resolve(state: State, stretch: Stretch) -> CloseParameters:
    # A sign may stand for several routes, of which only some serve the stretch.
    named = [find_routes(name, state) for name in stretch.routes]
    tracks = state.tracks({route for each in named for route in each})
    stops = {track["stations"][end] for track in tracks for end in (0, -1)}
    passed = {station for track in tracks for station in track["stations"]}
    finder, where = StationFinder(state), _signs(state, named)
    start = finder.find(stretch.from_, "from", stops, passed, where=where)
    end = finder.find(stretch.to, "to", stops, passed, where=where)
    via = finder.find(stretch.via, "via", passed, where=where) if stretch.via else None
    if start == end:
        name = state.stations[start].name
        raise BadInput(f"A stretch needs two stations, and both ends are {name}.")

    def no_train(of: str) -> NotInGraph:
        first, last = state.stations[start].name, state.stations[end].name
        by_way = f" by way of {state.stations[via].name}" if via else ""
        return NotInGraph(f"No {of} train runs between {first} and {last}{by_way}.")

    # Going from the lower id makes the result the same whichever end was named first.
    low, high = sorted((start, end))
    corridor: set[Arc] = set()
    for route in sorted({track["route"] for track in tracks}):
        hops = {hop for t in tracks if t["route"] == route for hop in pairwise(t["stations"])}
        way = _chosen(state, ways_between(hops, start, end), via)
        corridor.update(pairwise(way if start == low else way[::-1]))
    if not corridor:
        raise no_train(where)
    up, down = _using(tracks, corridor), _using(tracks, _reversed(corridor))
    routes = sorted({track["route"] for track in up + down})
    if absent := [each for each in named if not set(each).intersection(routes)]:
        raise no_train(_signs(state, absent))
    if len(routes) > MAX_ROUTES:
        raise BadInput(f"That is over {MAX_ROUTES} routes. Import the feed with its routes joined.")

    up_is_peak = sum(track["load"] for track in up) >= sum(track["load"] for track in down)
    peak = {track["id"] for track in (up if up_is_peak else down)}
    segments: set[tuple[int, str, Direction]] = {
        (track["id"], track["stations"][0], "peak" if track["id"] in peak else "reverse")
        for track in up + down
    }
    signs = list(dict.fromkeys(map(state.sign, routes)))
    return CloseParameters(
        signs=signs if signs != routes else [],
        routes=routes,
        start=start,
        end=end,
        via=via,
        peak_toward=high if up_is_peak else low,
        segments=sorted(segments),
    )


def ways_between(hops: set[Arc], start: str, end: str) -> list[list[str]]:
    """List the stations from start to end on one route's tracks: one way, or a ring's two."""
    low, high = sorted((start, end))
    if not (shortest := _path(hops | _reversed(hops), low, high)):
        return []
    shortest = shortest if start == low else shortest[::-1]
    used = set(pairwise(shortest))
    inner = set(shortest[1:-1])
    other = _path({hop for hop in hops - used if inner.isdisjoint(hop)}, start, end)
    if other and used <= hops:
        return [shortest, other]
    # On a one-way loop, the shorter side may be the one on which trains come back.
    return [other if other and used.isdisjoint(hops) else shortest]


def _chosen(state: State, ways: list[list[str]], via: str | None) -> list[str]:
    if via:
        return next((way for way in ways if via in way), [])
    lengths = [len(way) - 1 for way in ways]
    if len(ways) == 2 and lengths[0] > 1 and lengths[1] <= MAX_SIDE_RATIO * lengths[0]:
        middles = [way[len(way) // 2] for way in ways]
        sides = [Suggestion(value=key, label=f"by way of {state.name(key)}") for key in middles]
        ends = " to ".join(state.name(ways[0][place]) for place in (0, -1))
        question = f"Trains run from {ends} in two ways. Which is meant:"
        summary = f"{question} {sides[0].label}, or {sides[1].label}?"
        raise UnknownName(ends, sides, argument="via", summary=summary)
    return ways[0] if ways else []


def _path(hops: set[Arc], start: str, end: str) -> list[str]:
    before = search([start], neighbours(sorted(hops)))
    return trace(before, end) if end in before else []


def _reversed(hops: set[Arc]) -> set[Arc]:
    return {(end, start) for start, end in hops}


def _using(tracks: list[Row], hops: set[Arc]) -> list[Row]:
    return [track for track in tracks if not hops.isdisjoint(pairwise(track["stations"]))]


def _signs(state: State, named: list[list[str]]) -> str:
    signs = (state.sign(each[0]) if len(each) == 1 else state.bullet(each[0]) for each in named)
    return listing(sorted(set(signs)), "or")
