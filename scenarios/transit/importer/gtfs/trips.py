"""The trips that depart in one hour of one day, from stop times and frequencies."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from forkyard.kit import Notes
from forkyard.kit.wording import counted, listing
from scenarios.transit.analysis.costs import meters_between
from scenarios.transit.importer.gtfs.feed import BadFeed, Faults, Feed, Table
from scenarios.transit.importer.gtfs.places import Places

DAY = 86_400
MAX_DAYS_LONG = 7
MAX_CALLS = 2_000_000
# How far a trip is taken to reach beyond its known times, when some of them are missing.
UNKNOWN_SECONDS = 2 * 3600

_CLOCK = re.compile(r"(\d{1,3}):([0-5]?\d)(?::([0-5]?\d))?", re.ASCII)
_ALLOWED = {"": True, "0": True, "1": False, "2": True, "3": True}


class Call(NamedTuple):
    stop: str
    departure: int
    """Seconds since the chosen day began."""
    boards: bool
    alights: bool
    step_free: bool


class Trip(NamedTuple):
    route: str
    direction: str
    calls: list[Call]


class Planned(NamedTuple):
    route: str
    direction: str
    days_ago: Sequence[int]
    """The days on which the trip starts, counted back from the chosen day."""


# Sequence, row, stop, departure, boards, alights. Millions are held, so they are plain tuples.
_StopTime = tuple[int, int, str, int | None, bool, bool]


class TripReader:
    def __init__(self, feed: Feed, places: Places, faults: Faults, notes: Notes) -> None:
        """`faults` has those of trips.txt, and gains the first of each other faulty trip."""
        self._feed, self._places, self._notes = feed, places, notes
        self._clocks: dict[str, int | None] = {"": None}
        self._tally: Counter[str] = Counter()
        self._faults = faults
        self._missed: list[tuple[Planned, list[Call], list[range] | None]] = []

    def in_hour(
        self, planned: Mapping[str, Planned | None], hour: int, read: Callable[[float], None]
    ) -> list[Trip]:
        """`planned` has every trip of the feed, with None for those that are not wanted."""
        optional = "departure_time arrival_time stop_id pickup_type drop_off_type"
        table = self._feed.table("stop_times.txt", "trip_id stop_sequence", optional, read)
        stop_times, starts = self._stop_times(table, planned), self._frequencies(planned)
        trips, total = list[Trip](), 0
        for key in sorted(stop_times):
            plan, rows = planned[key], stop_times.pop(key)
            assert plan is not None
            if key not in self._faults:
                try:
                    calls = self._calls(table, rows)
                except BadFeed as fault:
                    self._faults[key] = fault
            if key in self._faults:
                if key in starts or _may_run(plan, rows, hour):
                    raise self._faults[key]
                continue
            if len(calls) < 2:
                self._tally["short"] += 1
                continue
            if not trips:
                self._missed.append((plan, calls, starts.get(key)))
            for shift in _shifts(plan, calls, starts.get(key), hour):
                moved = [call._replace(departure=call.departure + shift) for call in calls]
                trips.append(Trip(plan.route, plan.direction, moved))
                if (total := total + len(calls)) > MAX_CALLS:
                    detail = f"The hour's trips make over {MAX_CALLS:,} calls."
                    raise BadFeed(f"{detail} Choose some of the routes.", code="too_large")
        self._report()
        return trips

    def advice_for_no_trips(self) -> str:
        """What to try, once `in_hour` has found nothing."""
        hours = [h for h in range(24) if any([*_shifts(*trip, h)] for trip in self._missed)]
        if hours:
            runs = [[hour for _, hour in run] for _, run in groupby(enumerate(hours), _gap)]
            spans = [" to ".join(map(str, dict.fromkeys([run[0], run[-1]]))) for run in runs]
            return f"That day has service in the hours {listing(spans, 12)}."
        if self._tally["zones"]:
            return "Its trips are on demand, between zones. Use a feed of fixed routes."
        return "No other hour of that day has service either. Choose another date."

    def _stop_times(
        self, table: Table, planned: Mapping[str, Planned | None]
    ) -> dict[str, list[_StopTime]]:
        """Checks every row, and keeps those of wanted trips. Faults wait in `_faults`."""
        kept, unlisted = defaultdict(list), Counter[str]()
        clocks, ids = self._clocks, {key: key for key in self._places.parent}
        for trip, sequence, departure, arrival, stop, pickup, drop_off in table:
            if not stop and self._feed.has_zones:
                self._tally["zones"] += 1
                continue
            if trip not in planned:
                unlisted[trip] += 1
                if trip not in self._faults:
                    self._faults[trip] = table.not_a("trip_id", trip, "in trips.txt")
                continue
            try:
                table.check_width()
                if arrival not in clocks:
                    self._clock(table, "arrival_time", arrival)
                if departure not in clocks:
                    self._clock(table, "departure_time", departure)
                if stop not in ids:
                    self._places.faults.refuse(stop)
                    raise table.not_a("stop_id", stop, "a stop in stops.txt")
                if pickup not in _ALLOWED:
                    raise table.not_a("pickup_type", pickup, "0, 1, 2 or 3")
                if drop_off not in _ALLOWED:
                    raise table.not_a("drop_off_type", drop_off, "0, 1, 2 or 3")
                order = table.whole("stop_sequence", sequence)
                call = ids[stop], clocks[departure or arrival], _ALLOWED[pickup], _ALLOWED[drop_off]
            except BadFeed as fault:
                self._faults.setdefault(trip, fault.with_traceback(None))
                order, call = 0, ("", clocks.get(departure or arrival), False, False)
            if planned[trip]:
                kept[trip].append((order, table.row, *call))
        # A trip that was dropped from trips.txt leaves several rows. One alone is a mistyped id,
        # whose trip may be needed.
        if mistyped := [trip for trip, rows in unlisted.items() if rows == 1]:
            raise self._faults[mistyped[0]]
        return kept

    def _clock(self, table: Table, column: str, text: str) -> int:
        if not (found := _CLOCK.fullmatch(text)):
            raise table.not_a(column, text, "a time, as HH:MM:SS")
        hours, minutes, seconds = map(int, found.groups("0"))
        self._clocks[text] = time = hours * 3600 + minutes * 60 + seconds
        return time

    def _frequencies(self, planned: Mapping[str, Planned | None]) -> dict[str, list[range]]:
        table = self._feed.table("frequencies.txt", "trip_id start_time end_time headway_secs")
        starts = defaultdict(list)
        for trip, start, end, headway in table:
            try:
                table.check_width()
                if trip not in planned:
                    raise table.not_a("trip_id", trip, "in trips.txt")
                first = self._clock(table, "start_time", start)
                last = self._clock(table, "end_time", end)
                every = table.whole("headway_secs", headway, 1)
            except BadFeed as fault:
                is_mistyped = trip not in planned and trip not in self._faults
                if is_mistyped or planned.get(trip):
                    raise
                self._faults.setdefault(trip, fault)
                continue
            starts[trip].append(range(first, last + DAY * (last < first), every))
        return starts

    def _calls(self, table: Table, rows: list[_StopTime]) -> list[Call]:
        rows.sort()
        # A row that is there twice says nothing new.
        rows[:] = {(row[0], *row[2:]): row for row in rows}.values()
        for before, after in pairwise(rows):
            if before[0] == after[0]:
                raise table.fault("stop_sequence", f"the trip has {after[0]} twice", after[1])
        places = self._places
        calls = [
            Call(places.parent[stop], time, boards, alights, stop in places.step_free)
            for (_, _, stop, _, boards, alights), time in zip(
                rows, self._times(table, rows), strict=True
            )
            if boards or alights
        ]
        self._tally["passed"] += len(rows) - len(calls)
        return calls

    def _times(self, table: Table, rows: list[_StopTime]) -> list[int]:
        """Fill in blank times by distance, and add a day to times that wrap at midnight."""
        times: list[int] = []
        for place, (_, row, _, time, _, _) in enumerate(rows):
            if time is None:
                if place in (0, len(rows) - 1):
                    problem = "a trip's first and last stops need a time"
                    raise table.fault("departure_time", problem, row)
                continue
            if times and time < times[-1]:
                if not DAY // 2 < times[-1] - time <= DAY:
                    problem = "the time is earlier than at the stop before"
                    raise table.fault("departure_time", problem, row)
                time += DAY
            if place > len(times):
                times += self._between(rows[len(times) - 1 : place + 1], times[-1], time)
            times.append(time)
        return times

    def _between(self, rows: list[_StopTime], start: int, end: int) -> list[int]:
        stops = [self._places.stops[self._places.parent[row[2]]] for row in rows]
        *along, whole = accumulate(1 + meters_between(a, b) for a, b in pairwise(stops))
        self._tally["blank"] += len(along)
        return [start + (end - start) * meters // whole for meters in along]

    def _report(self) -> None:
        notes, tally = self._notes, self._tally
        self._faults.report("trip", notes)
        if count := tally["blank"]:
            notes.assumed(f"Filled in {counted(count, 'blank stop time')}, by distance.")
        if count := tally["passed"]:
            notes.skipped(f"{counted(count, 'call')} at which nobody may board or leave.")
        if count := tally["short"]:
            notes.skipped(f"{counted(count, 'trip')} with fewer than two stops.")
        if count := tally["zones"]:
            notes.skipped(f"{counted(count, 'call')} at an on-demand zone, not a stop.")


def _gap(place_and_hour: tuple[int, int]) -> int:
    return place_and_hour[1] - place_and_hour[0]


def _may_run(plan: Planned, rows: list[_StopTime], hour: int) -> bool:
    """Whether a faulty trip might depart from some stop in the hour."""
    if not (times := [row[3] for row in rows if row[3] is not None]):
        return True
    margin = UNKNOWN_SECONDS * (len(times) < len(rows))
    # Times that wrap at midnight reach into the next day.
    first, last = min(times) - margin, max(times) + margin
    last += DAY * (max(times) - min(times) > DAY // 2)
    hours = (hour * 3600 + ago * DAY for ago in plan.days_ago)
    return any(first < start + 3600 and start <= last for start in hours)


def _shifts(
    plan: Planned, calls: list[Call], starts: list[range] | None, hour: int
) -> Iterator[int]:
    """Yield the offset to a trip's times for each run that departs from some stop in the hour."""
    first, last = calls[0].departure, calls[-2].departure
    for ago in plan.days_ago:
        earliest, latest = hour * 3600 + ago * DAY - (last - first), (hour + 1) * 3600 + ago * DAY
        for period in starts or [range(first, first + 1)]:
            for start in period[max(0, (earliest - period.start) // period.step) :]:
                if start >= latest:
                    break
                shift = start - first - ago * DAY
                if any((call.departure + shift) // 3600 == hour for call in calls[:-1]):
                    yield shift
