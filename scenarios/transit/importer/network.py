"""Derives one hour's network from a timetable."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise, permutations
from statistics import fmean, median_low
from typing import NamedTuple

from scenarios.transit.analysis.costs import meters_between
from scenarios.transit.importer.express import SkippedStops
from scenarios.transit.importer.gtfs import Timetable
from scenarios.transit.importer.gtfs.feed import BadFeed
from scenarios.transit.importer.gtfs.places import Transfer
from scenarios.transit.importer.gtfs.trips import Call, Trip
from scenarios.transit.importer.recipe import Train
from scenarios.transit.schema.dataset import Network, Platform, Route, Segment, Station, Walk

MAX_COUNTS = {"stations": 2000, "segments": 20_000, "walks": 20_000}
METERS_PER_DEGREE = 111_000


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The settings that a timetable doesn't give."""

    complexes: Iterable[Collection[str]]
    """Stops that make one station."""
    step_free: Mapping[str, bool]
    """Whether each stop is step-free. This overrules the feed."""
    merged_routes: Mapping[str, str]
    trains: Mapping[str, Train]
    transfers: Iterable[Transfer]
    max_walk_meters: int


class TooManyParts(BadFeed):
    code = "too_large"

    def __init__(self, detail: str, times_the_limit: float) -> None:
        super().__init__(detail)
        self.times_the_limit = times_the_limit


class Departure(NamedTuple):
    route: str
    direction: str
    here: Call
    there: Call


def derive_network(timetable: Timetable, choices: Choices) -> Network:
    merged = choices.merged_routes
    trips = [trip._replace(route=merged.get(trip.route, trip.route)) for trip in timetable.trips]
    complexes = list(_complexes(timetable, choices.complexes))
    complex_of = {stop: station.id for station in complexes for stop in station.stop_ids}
    departures = [
        Departure(trip.route, trip.direction or there.stop, here, there)
        for trip in trips
        for here, there in pairwise(trip.calls)
        if here.departure // 3600 == timetable.hour
        and complex_of[here.stop] != complex_of[there.stop]
    ]
    if not departures:
        raise BadFeed("No trip of that hour runs from one station to another.")
    served = {complex_of[call.stop] for each in departures for call in (each.here, each.there)}
    _check_count("stations", served)
    stations = [station for station in complexes if station.id in served]
    station_of = {stop: key for stop, key in complex_of.items() if key in served}
    segments = _segments(departures, station_of, SkippedStops(timetable.places.stops, trips))
    return Network(
        stations=stations,
        routes=list(_routes(timetable, choices, trips, segments, station_of)),
        platforms=_platforms(departures, station_of, choices.step_free),
        segments=segments,
        walks=_walks(stations, station_of, choices, timetable.estimated, first_id=len(segments)),
    )


def _check_count(kind: str, found: Collection[object]) -> None:
    if len(found) > MAX_COUNTS[kind]:
        detail = f"That makes {len(found):,} {kind}; the limit is {MAX_COUNTS[kind]:,}."
        raise TooManyParts(detail, len(found) / MAX_COUNTS[kind])


def _complexes(timetable: Timetable, groups: Iterable[Collection[str]]) -> Iterator[Station]:
    known = timetable.places.stops
    grouped = [sorted(group) for group in groups]
    alone = known.keys() - {stop for group in grouped for stop in group}
    for members in sorted([*grouped, *([stop] for stop in alone)]):
        stops = [known[member] for member in members]
        names = list(dict.fromkeys(stop.name for stop in stops))
        fullest = [a for a in names if not any(b.startswith((f"{a}-", f"{a}/")) for b in names)]
        yield Station(
            id=members[0],
            name=" / ".join(fullest),
            lat=round(fmean(stop.lat for stop in stops), 6),
            lon=round(fmean(stop.lon for stop in stops), 6),
            names=list(dict.fromkeys([*names, *(n for stop in stops for n in stop.other_names)])),
            stop_ids=sorted([*members, *(child for stop in stops for child in stop.children)]),
        )


def _segments(
    departures: list[Departure], station_of: dict[str, str], skipped: SkippedStops
) -> list[Segment]:
    grouped: dict[tuple[str, str, str], list[Departure]] = defaultdict(list)
    for each in departures:
        grouped[each.route, station_of[each.here.stop], station_of[each.there.stop]].append(each)
    _check_count("segments", grouped)
    return [
        Segment(
            id=number,
            route=route,
            start=start,
            end=end,
            passes=[
                station_of[stop]
                for stop in skipped.between(trains[0].here.stop, trains[0].there.stop)
                if stop in station_of
            ],
            trains=len(trains),
            seconds=median_low(train.there.departure - train.here.departure for train in trains),
        )
        for number, ((route, start, end), trains) in enumerate(sorted(grouped.items()))
    ]


def _platforms(
    departures: list[Departure], station_of: dict[str, str], step_free: Mapping[str, bool]
) -> list[Platform]:
    leaving: dict[tuple[str, str], list[Departure]] = defaultdict(list)
    arriving: dict[tuple[str, str], list[Call]] = defaultdict(list)
    for each in departures:
        leaving[station_of[each.here.stop], each.route].append(each)
        arriving[station_of[each.there.stop], each.route].append(each.there)
    platforms = []
    for key in sorted(leaving.keys() | arriving.keys()):
        boarded = Counter(each.direction for each in leaving[key] if each.here.boards)
        calls = [*(each.here for each in leaving[key]), *arriving[key]]
        platforms.append(
            Platform(
                station=key[0],
                route=key[1],
                trains=max(boarded.values(), default=0),
                boards=bool(boarded) or not leaving[key],
                alights=any(call.alights for call in arriving[key]) or not arriving[key],
                step_free=all(step_free.get(call.stop, call.step_free) for call in calls),
            )
        )
    return platforms


def _routes(
    timetable: Timetable,
    choices: Choices,
    trips: list[Trip],
    segments: list[Segment],
    station_of: dict[str, str],
) -> Iterator[Route]:
    for key, line in timetable.lines.items():
        hops = {frozenset((s.start, s.end)) for s in segments if s.route == key}
        if not hops:
            continue
        orders = {
            tuple(station_of.get(call.stop, "") for call in trip.calls)
            for trip in trips
            if trip.route == key
        }
        yield Route(
            id=key,
            label=line.label,
            name=line.name,
            color=line.color,
            text_color=line.text_color,
            aliases=sorted(
                {*line.aliases, *(a for a, b in choices.merged_routes.items() if b == key)}
            ),
            **choices.trains[key].model_dump(),
            patterns=_patterns(orders, hops),
        )


def _patterns(orders: set[tuple[str, ...]], hops: set[frozenset[str]]) -> list[list[str]]:
    """Find a route's longest runs of stations, over only the hops that it makes in the hour."""
    runs = []
    for order in orders:
        runs.append([order[0]])
        for here, there in pairwise(order):
            if here == there:
                continue
            if frozenset((here, there)) not in hops:
                runs.append([])
            runs[-1].append(there)
    kept: list[list[str]] = []
    for run in sorted(runs, key=lambda run: (-len(run), run)):
        if len(run) > 1 and not any(set(run) <= set(longer) for longer in kept):
            kept.append(run)
    return kept


def with_real_position(stations: Iterable[Station], estimated: Collection[str]) -> list[Station]:
    return [each for each in stations if not any(stop in estimated for stop in each.stop_ids)]


def _walks(
    stations: list[Station],
    station_of: dict[str, str],
    choices: Choices,
    estimated: Collection[str],
    first_id: int,
) -> list[Walk]:
    """Join stations that are near or that have a transfer, unless a transfer forbids it."""
    most, by_id = choices.max_walk_meters, {station.id: station for station in stations}
    times: dict[tuple[str, str], list[int]] = {
        (a.id, b.id): []
        for a, b in permutations(with_real_position(stations, estimated), 2)
        if abs(a.lat - b.lat) * METERS_PER_DEGREE < most and meters_between(a, b) < most
    }
    allowed, forbidden = set[tuple[str, str]](), set[tuple[str, str]]()
    for start, end, seconds, possible in choices.transfers:
        if start in station_of and end in station_of and station_of[start] != station_of[end]:
            pair = station_of[start], station_of[end]
            (allowed if possible else forbidden).add(pair)
            times.setdefault(pair, []).extend([seconds] if possible and seconds is not None else [])
    pairs = sorted(times.keys() - (forbidden - allowed))
    _check_count("walks", pairs)
    return [
        Walk(
            id=number,
            start=start,
            end=end,
            meters=meters_between(by_id[start], by_id[end]),
            seconds=min(times[start, end], default=None),
        )
        for number, (start, end) in enumerate(pairs, first_id)
    ]
