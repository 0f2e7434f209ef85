"""Joins what a feed splits and riders don't: a station's stops, and a line's route ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import combinations, pairwise, permutations
from statistics import fmean

import networkx as nx

from forkyard.kit import Notes
from forkyard.kit.tables import folded
from forkyard.kit.wording import counted, listing
from scenarios.transit.analysis.costs import meters_between
from scenarios.transit.importer.gtfs import Timetable
from scenarios.transit.importer.gtfs.modes import RAIL, mode_of
from scenarios.transit.importer.gtfs.places import Stop
from scenarios.transit.importer.gtfs.routes import Line
from scenarios.transit.importer.gtfs.trips import Trip
from scenarios.transit.models.wording import without_direction

# The platforms of an interchange are seldom farther apart.
MAX_JOIN_METERS = 350
METERS_PER_DEGREE = 111_000

# Which side or platform a stop is, or the number that an exporting tool gives a repeated name.
_SIDE = re.compile(
    r"[\s,/(-]+((platform|plat\.?|track|bay|stand|gate|gleis|gl\.|quai|voie|spoor|and[ée]n)"
    r" \w{1,3}|(north|south|east|west|in|out) ?bound( platform)?|[nsew]b)\)?$|(_\d+)+$",
    re.IGNORECASE,
)

Hop = tuple[str, str]


def join_stops(timetable: Timetable, apart: Collection[str], notes: Notes) -> Timetable:
    """Make one station of nearby stops that have one name. Those in `apart` are left alone."""
    places = timetable.places
    groups = _groups(_same_stations(timetable, {*apart, *timetable.estimated}))
    if not groups:
        return timetable
    into = {stop: group[0] for group in groups for stop in group}
    stops = {key: stop for key, stop in places.stops.items() if key not in into}
    stops |= {group[0]: _one_stop(group, places.stops) for group in groups}
    names = listing(sorted(stops[group[0]].name for group in groups))
    notes.assumed(
        f"{len(into):,} stops are joined into {counted(len(groups), 'station')}, by name and "
        f"nearness: {names}. If that is wrong, choose separate stops."
    )

    def key(stop: str) -> str:
        return into.get(stop, stop)

    return replace(
        timetable,
        places=places._replace(
            stops=stops,
            parent={stop: key(top) for stop, top in places.parent.items()},
            codes={code: key(top) for code, top in places.codes.items()},
        ),
        transfers=[t._replace(start=key(t.start), end=key(t.end)) for t in timetable.transfers],
        trips=[
            trip._replace(calls=[call._replace(stop=key(call.stop)) for call in trip.calls])
            for trip in timetable.trips
        ],
    )


def _same_stations(timetable: Timetable, apart: set[str]) -> Iterable[Hop]:
    stops = timetable.places.stops
    changes = {frozenset(each[:2]): each.possible for each in timetable.transfers}
    called = {call.stop for trip in timetable.trips for call in trip.calls}
    namesakes = defaultdict(list)
    for key in sorted(stops.keys() - apart, key=lambda key: stops[key].lat):
        namesakes[folded(_SIDE.sub("", stops[key].name))].append(key)
    for keys in filter(called.intersection, namesakes.values()):
        for place, one in enumerate(keys):
            for other in keys[place + 1 :]:
                a, b = stops[one], stops[other]
                if (b.lat - a.lat) * METERS_PER_DEGREE > MAX_JOIN_METERS:
                    break
                # Where the feed has made two stations, only its own transfer overrules that.
                by_default = not (a.children and b.children)
                is_allowed = changes.get(frozenset((one, other)), by_default)
                if is_allowed and meters_between(a, b) <= MAX_JOIN_METERS:
                    yield one, other


def _one_stop(group: list[str], known: dict[str, Stop]) -> Stop:
    stops = [known[key] for key in group]
    return Stop(
        Counter(_SIDE.sub("", stop.name) for stop in stops).most_common(1)[0][0],
        fmean(stop.lat for stop in stops),
        fmean(stop.lon for stop in stops),
        [*group[1:], *(child for stop in stops for child in stop.children)],
        tuple(stop.name for stop in stops),
    )


def join_routes(timetable: Timetable, notes: Notes) -> Timetable:
    """Make one line of routes that share a sign and track, or that are each other's way back."""
    lines, hops = dict(timetable.lines), defaultdict[str, set[Hop]](set)
    for trip in timetable.trips:
        hops[trip.route].update(_hops(trip))
    groups = _groups(_same_lines(lines, hops))
    if not groups:
        return timetable
    into = {route: group[0] for group in groups for route in group}
    for group in groups:
        lines[group[0]] = _one_line(group, [lines.pop(route) for route in group])
    labels = listing(sorted(lines[group[0]].label for group in groups), 12)
    notes.assumed(f"{len(into):,} routes are joined into {counted(len(groups), 'line')}: {labels}.")
    trips = [trip._replace(route=into.get(trip.route, trip.route)) for trip in timetable.trips]
    # Each of a line's routes may call itself direction 0. Then the next stop tells them apart.
    ways = {(t.route, t.direction, hop) for t in trips if t.route in into for hop in _hops(t)}
    unclear = {route for route, way, (a, b) in ways if (route, way, (b, a)) in ways}
    trips = [trip._replace(direction="") if trip.route in unclear else trip for trip in trips]
    return replace(timetable, lines=lines, trips=trips)


def _same_lines(lines: dict[str, Line], hops: dict[str, set[Hop]]) -> Iterable[Hop]:
    signed, one_way = defaultdict(list), defaultdict(list)
    for key in sorted(hops):
        kind = lines[key].agency, mode_of(lines[key].route_type)
        signed[kind, folded(without_direction(lines[key].label))].append(key)
        if hops[key].isdisjoint(_reversed(hops[key])):
            one_way[kind].append(key)
    for keys in signed.values():
        stops = {key: {stop for hop in hops[key] for stop in hop} for key in keys}
        yield from ((a, b) for a, b in combinations(keys, 2) if len(stops[a] & stops[b]) > 1)
    for (_, mode), keys in one_way.items():
        yield from _ways_back({key: hops[key] for key in keys}, in_part=mode in RAIL)


def _ways_back(hops: dict[str, set[Hop]], *, in_part: bool) -> Iterable[Hop]:
    """Pair one-way routes that retrace each other: wholly, or as a train that turns short."""
    left, back = dict(hops), {key: _reversed(each) for key, each in hops.items()}
    for retraces in (set.__eq__, set.issubset)[: 1 + in_part]:
        for one, other in permutations(list(left), 2):
            if one in left and other in left and hops[one] and retraces(back[one], hops[other]):
                del left[one], left[other]
                yield one, other


def _one_line(keys: list[str], lines: list[Line]) -> Line:
    labels = sorted({without_direction(line.label) for line in lines}, key=lambda t: (len(t), t))
    # R1 and R1_R are R1; S41 and S42 are S41/S42.
    is_suffixed = all(re.match(rf"{re.escape(labels[0])}($|[\W_])", each) for each in labels)
    is_one = is_suffixed or len(set(map(folded, labels))) == 1
    label, names = labels[0] if is_one else "/".join(labels), [line.name for line in lines]
    aliases = {*keys[1:], *(line.label for line in lines), *names} - {label, keys[0]}
    name = label if lines[0].name == lines[0].label else lines[0].name
    return lines[0]._replace(label=label, name=name, aliases=tuple(sorted(aliases - {name})))


def _hops(trip: Trip) -> list[Hop]:
    return [(a.stop, b.stop) for a, b in pairwise(trip.calls) if a.stop != b.stop]


def _reversed(hops: set[Hop]) -> set[Hop]:
    return {(end, start) for start, end in hops}


def _groups(pairs: Iterable[Hop]) -> list[list[str]]:
    return sorted(map(sorted, nx.connected_components(nx.Graph(list(pairs)))))
