"""Chooses the rows of a demand or counts file that describe the imported hour."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import cached_property
from typing import NamedTuple

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Record, Table, cells, times
from forkyard.kit.wording import counted, listing, quoted
from scenarios.transit.importer.gtfs.calendar import DAYS

TIME_COLUMNS = {
    "timestamp": "timestamp transit_timestamp date_time date_hour time_stamp datetime_local "
    "period_start interval_start started_at start_datetime entry_datetime",
    "date": "date service_date travel_date trip_date business_date operating_date operating_day "
    "calendar_date transit_date entry_date start_date datum fecha",
    "weekday": "day_of_week weekday dow day_name day_of_the_week day_type type_of_day day "
    "service_day",
    "hour": "hour_of_day hour hr entry_hour trip_hour start_hour departure_hour hour_beginning "
    "time_of_day start_time entry_time departure_time",
    # This one may just as well hold a trip's minutes, or a word such as Peak.
    "time": "time time_period period time_band time_slot interval",
    "month": "month",
    "year": "year",
}
MAX_TIMES = 1_000_000

_WORKDAYS, _WEEKEND = frozenset(range(5)), frozenset({5, 6})
_DAY_NAMES = {
    r"weekend|sat\w* ?(-|/|&|and) ?sun": _WEEKEND,
    r"week ?day|work(ing)? ?day|mon\w* ?(-|to) ?fri": _WORKDAYS,
    **{rf"\b{name[:2]}({name[2]}|\b)": frozenset({n}) for n, name in enumerate(DAYS)},
    "holiday": frozenset[int](),
}
_MONTH = re.compile(r"\d{4}-\d\d|\w+[ -]\d{4}")
_RANGE = re.compile(r"(.+?) ?(?:-|\u2013|to) ?(.+)")

Written = tuple[str, ...]
"""A row's cells in the table's columns of time."""


class Day(NamedTuple):
    """One of the days that a file describes."""

    label: tuple[str, ...]
    on: date | None
    weekdays: frozenset[int] | None


class Span(NamedTuple):
    """Minutes from midnight. A single time, such as 08:15, has no length."""

    start: int
    length: int = 0

    def share_in(self, hour: int) -> float:
        start = self.start % times.A_DAY
        if not self.length:
            return float(start // 60 == hour)
        begins = (60 * hour, 60 * hour + times.A_DAY)
        overlaps = (min(start + self.length, at + 60) - max(start, at) for at in begins)
        return sum(max(0, minutes) for minutes in overlaps) / self.length


@dataclass(frozen=True)
class Wanted:
    day: date
    hour: int
    zone: tzinfo | None


class Periods:
    """Shown every row once, it then says how much of each belongs to the hour."""

    def __init__(self, table: Table, wanted: Wanted, notes: Notes) -> None:
        self._table, self._wanted, self._notes = table, wanted, notes
        self._columns = [column for column in TIME_COLUMNS if column in table.headers]
        self._places = [table.places[column][0] for column in self._columns]
        self._first: dict[Written, Record] = {}
        self._riders: Counter[Written] = Counter()
        self._days: dict[Written, Day] = {}
        self._spans: dict[Written, Span | None] = {}

    def written(self, record: Record) -> Written:
        return tuple(map(record.row.at, self._places))

    def observe(self, record: Record, riders: int) -> None:
        self._first.setdefault(written := self.written(record), record)
        self._riders[written] += riders
        if len(self._first) > MAX_TIMES:
            detail = f"{self._table.name} has over {MAX_TIMES:,} different times."
            raise BadInput(f"{detail} Add its rows up by the hour.", code="too_large")

    def interpret(self, *, keys_repeat: bool) -> None:
        """Work out each row's day and time. `keys_repeat` says that some rows differ in no key."""
        loose = self._texts("time")
        as_times = all(_span(text) or times.as_day(text, False) for text in loose)
        if loose and not (as_times and (keys_repeat or not any(map(cells.as_whole, loose)))):
            self._table.ignore("time")
        dates = [text for column in self._columns for text in self._texts(column)]
        day_first, monday = self._day_first(dates), self._monday()
        for written, record in self._first.items():
            day, span = self._read(record, day_first, monday)
            self._days[written], self._spans[written] = day, span
        # Spreadsheets and databases give a plain date the time 00:00.
        has_hours = {"hour", "time"} & self._table.headers.keys()
        if not has_hours and set(self._spans.values()) <= {Span(0), None}:
            self._spans = dict.fromkeys(self._spans)

    @property
    def is_hourly(self) -> bool:
        return any(span is not None for span in self._spans.values())

    def when(self, written: Written) -> tuple[Day, Span | None]:
        return self._days[written], self._spans[written]

    def weights(self, hour: int) -> dict[Written, float]:
        """The share of each time's rows that counts toward one such hour."""
        shares = self._shares(hour)
        days = self._alike({self._days[written] for written in shares})
        return {w: share / len(days) for w, share in shares.items() if self._days[w] in days}

    def report(self) -> None:
        name, hour = self._table.name, self._wanted.hour
        if not (shares := self._shares(hour)):
            hours = [str(each) for each in range(24) if self._shares(each)]
            has = f" for hour {hour}. It has the hours {listing(hours, 24)}" if hours else ""
            raise BadInput(f"{name} has no rows{has}.", code="bad_table")
        found = {self._days[written] for written in shares}
        days = self._alike(found)
        if len(found) > 1 or any(day.on or day.weekdays is not None for day in days):
            names = sorted({_named(day, dated=len(days) < 3) for day in days} - {""})
            what = counted(len(days), "day") + (f" ({listing(names, 7)})" if names else "")
            how = f"is averaged over {what}" if len(days) > 1 else f"gives {what}"
            self._notes.assumed(f"{name} {how}, of its {counted(len(found), 'day')}.")
        if any(share < 1 for share in shares.values()):
            self._notes.assumed(f"{name} has longer periods, whose riders are spread evenly.")

    def _shares(self, hour: int) -> dict[Written, float]:
        shares = {w: span.share_in(hour) if span else 1.0 for w, span in self._spans.items()}
        return {written: share for written, share in shares.items() if share}

    def _alike(self, days: set[Day]) -> set[Day]:
        """The chosen date; or else its weekday; or else the days of its part of the week."""
        chosen, weekday = self._wanted.day, self._wanted.day.weekday()
        part = _WORKDAYS if weekday in _WORKDAYS else _WEEKEND
        return (
            {day for day in days if day.on == chosen}
            or {day for day in days if day.weekdays == frozenset({weekday})}
            or {day for day in days if day.weekdays and day.weekdays <= part}
            or days
        )

    def _texts(self, column: str) -> set[str]:
        return {record[column] for record in self._first.values()} - {""}

    def _day_first(self, texts: list[str]) -> bool:
        if (told := times.is_day_first(texts)) is not None:
            return told
        if not (unclear := sorted(text for text in texts if len(times.readings(text)) > 1)):
            return False

        def spread(day_first: bool) -> tuple[timedelta, bool]:
            days = {day for text in texts if (day := times.as_day(text, day_first))}
            return max(days) - min(days), self._wanted.day not in days

        day_first = spread(True) < spread(False)
        first = "day" if day_first else "month"
        self._notes.assumed(f"Dates such as {unclear[0][:20]} have the {first} first.")
        return day_first

    def _monday(self) -> int:
        """Monday's number. Programs count from 0 or 1, and from Monday or Sunday."""
        riders = Counter[int]()
        for written, record in self._first.items():
            if (number := cells.as_whole(record["weekday"])) is not None:
                riders[number] += self._riders[written]
        if not riders or max(riders) > 7 or self._has_own_date():
            return 1
        ways = [1, *[0] * (7 not in riders), *[2] * (0 not in riders)] if len(riders) > 4 else [1]

        def at_weekends(monday: int) -> int:
            return sum(n for number, n in riders.items() if (number - monday) % 7 in _WEEKEND)

        monday = min(ways, key=at_weekends)
        why = ", which makes the quietest days the weekend" if len(ways) > 1 else ""
        self._notes.assumed(f"In {self._table.headers['weekday']}, Monday is {monday}{why}.")
        return monday

    def _has_own_date(self) -> bool:
        return bool({"date", "timestamp"} & self._table.headers.keys()) or self._has_date_parts()

    def _has_date_parts(self) -> bool:
        headers = self._table.headers
        return {"year", "month"} <= headers.keys() and headers.get("weekday", "").lower() == "day"

    def _read(self, record: Record, day_first: bool, monday: int) -> tuple[Day, Span | None]:
        label = tuple(record[column] for column in ("date", "weekday", "month", "year"))
        columns = ("timestamp", "date", "hour", "time", "weekday")
        texts: Mapping[str, str] = {column: record[column] for column in columns}
        if self._has_date_parts() and cells.as_whole(texts["weekday"]):
            texts = {**texts, "weekday": f"{label[3]}-{label[2]}-{label[1]}"}
        on = next(filter(None, (times.as_day(text, day_first) for text in texts.values())), None)
        span = self._span_of(record)
        stamp = next(filter(None, map(times.as_moment, list(texts.values())[:4])), None)
        if on and span and stamp and stamp.offset is not None and self._wanted.zone:
            midnight = datetime.combine(on, time(), timezone(timedelta(minutes=stamp.offset)))
            local = (midnight + timedelta(minutes=span.start)).astimezone(self._wanted.zone)
            # A plain date comes as midnight in UTC.
            if not self._is_all_midnight:
                on, span = local.date(), Span(local.hour * 60 + local.minute)
        if on:
            return Day((), on, frozenset({on.weekday()})), span
        for column in "timestamp", "date":
            text = texts[column]
            if text and not (_MONTH.fullmatch(text) or _weekdays(text, monday) or _span(text)):
                raise record.fault(column, f"{quoted(text)} is not a date, such as 2026-03-14")
        name = texts["weekday"] or texts["date"]
        weekdays = _weekdays(name, monday)
        if weekdays is None and texts["weekday"] and len(self._texts("weekday")) > 1:
            problem = f"{quoted(name)} is not a day of the week, such as Wednesday, Weekday or 3"
            raise record.fault("weekday", problem)
        return Day(label, None, weekdays), span

    @cached_property
    def _is_all_midnight(self) -> bool:
        return {self._span_of(record) for record in self._first.values()} == {Span(0)}

    def _span_of(self, record: Record) -> Span | None:
        for column in "hour", "time":
            if column in self._table.headers:
                if span := _span(text := record[column]):
                    return span
                if column == "hour" or not times.as_day(text, False):
                    raise record.fault(column, f"{quoted(text)} is not an hour, such as 8 or 08:00")
        stamp = times.as_moment(record["timestamp"] or record["date"] or record["weekday"])
        return Span(stamp.minutes) if stamp else None


def _span(text: str) -> Span | None:
    """Parse an hour, a time, or a range of either, such as 07:00-09:59."""
    ends = _RANGE.fullmatch(text)
    start, end = (_minutes(each) for each in ends.groups()) if ends else (None, None)
    if start is None or end is None:
        return None if (start := _minutes(text)) is None else Span(start)
    return Span(start, (end + (end % 5 == 4) - start) % times.A_DAY or times.A_DAY)


def _minutes(text: str) -> int | None:
    if (hour := cells.as_whole(text.removesuffix("h"))) is not None and 0 <= hour < 30:
        return 60 * hour
    return found.minutes if (found := times.as_moment(text)) else None


def _weekdays(text: str, monday: int) -> frozenset[int] | None:
    if (number := cells.as_whole(text)) is not None:
        return frozenset({(number - monday) % 7}) if 0 <= number <= 7 else None
    return next((days for name, days in _DAY_NAMES.items() if re.search(name, text.lower())), None)


def _named(day: Day, *, dated: bool) -> str:
    if day.weekdays is None or len(day.weekdays) != 1:
        return " ".join(day.label[:2]).strip()[:20]
    return DAYS[min(day.weekdays)].title() + (f" {day.on}" if day.on and dated else "")
