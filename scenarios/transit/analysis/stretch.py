"""Turns two stations on some routes into the segments to close."""

from itertools import pairwise

from forkyard.kit import BadInput, NotInGraph, Row
from scenarios.transit.analysis.names import StationFinder, find_route
from scenarios.transit.analysis.reach import Arc, neighbours, search, trace
from scenarios.transit.analysis.state import State
from scenarios.transit.models.network import Direction
from scenarios.transit.models.requests import Stretch
from scenarios.transit.models.wording import listing
from scenarios.transit.queries import reads
from scenarios.transit.queries.writes import CloseParameters


def resolve(state: State, stretch: Stretch) -> CloseParameters:
    routes = sorted({find_route(name, state.routes) for name in stretch.routes})
    tracks = state.graph.read(reads.TRACKS, routes=routes)
    stops = {track["stations"][end] for track in tracks for end in (0, -1)}
    passed = {station for track in tracks for station in track["stations"]}
    signs = list(map(state.sign, routes))
    finder, where = StationFinder(state), listing(signs, "or")
    start = finder.find(stretch.from_, "from", stops, passed, where=where)
    end = finder.find(stretch.to, "to", stops, passed, where=where)
    if start == end:
        name = state.stations[start].name
        raise BadInput(f"A stretch needs two stations, and both ends are {name}.")

    def no_train(of: str) -> NotInGraph:
        first, last = state.stations[start].name, state.stations[end].name
        return NotInGraph(f"No {of} train runs between {first} and {last}.")

    # Searching from the lower id makes the result the same whichever end was named first.
    low, high = sorted((start, end))
    corridor = {hop for route in routes for hop in _way(tracks, route, low, high)}
    if not corridor:
        raise no_train(where)
    up, down = _using(tracks, corridor), _using(tracks, {(b, a) for a, b in corridor})
    if absent := sorted(set(routes) - {track["route"] for track in up + down}):
        raise no_train(listing(list(map(state.sign, absent)), "or"))

    up_is_peak = sum(track["load"] for track in up) >= sum(track["load"] for track in down)
    peak = {track["id"] for track in (up if up_is_peak else down)}
    segments: set[tuple[int, str, Direction]] = {
        (track["id"], track["stations"][0], "peak" if track["id"] in peak else "reverse")
        for track in up + down
    }
    return CloseParameters(
        signs=signs if signs != routes else [],
        routes=routes,
        start=start,
        end=end,
        peak_toward=high if up_is_peak else low,
        segments=sorted(segments),
    )


def _way(tracks: list[Row], route: str, start: str, end: str) -> list[Arc]:
    """Find the hops between two stations on one route's tracks, through a junction if need be."""
    hops = {hop for t in tracks if t["route"] == route for hop in pairwise(t["stations"])}
    before = search([start], neighbours(sorted(hops | {(b, a) for a, b in hops})))
    return list(pairwise(trace(before, end))) if end in before else []


def _using(tracks: list[Row], hops: set[Arc]) -> list[Row]:
    return [track for track in tracks if not hops.isdisjoint(pairwise(track["stations"]))]
