"""Which services run on which day."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from scenarios.transit.importer.gtfs.feed import BadFeed, Faults, Feed, Table

DAYS = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
# A typical day is looked for this far past the start of each service. Some end in the year 2099.
SEARCHED_DAYS = 400


class Weekly(NamedTuple):
    service: str
    first: date
    last: date
    runs: list[int]


class Calendar:
    def __init__(self, feed: Feed) -> None:
        if not (feed.has("calendar.txt") or feed.has("calendar_dates.txt")):
            raise BadFeed("The feed has neither calendar.txt nor calendar_dates.txt.")
        table = feed.table("calendar.txt", f"service_id start_date end_date {' '.join(DAYS)}")
        self._weekly: list[Weekly] = []
        self.faults = Faults()
        for service, first, last, *runs in table:
            with table.deferring(self.faults, service):
                span = _date(table, "start_date", first), _date(table, "end_date", last)
                flags = zip(DAYS, runs, strict=True)
                days = [table.whole(day, text or "0", 0, 1) for day, text in flags]
                self._weekly.append(Weekly(service, *span, days))
        self._added: dict[date, set[str]] = defaultdict(set)
        self._removed: dict[date, set[str]] = defaultdict(set)
        table = feed.table("calendar_dates.txt", "service_id date exception_type")
        for service, day, kind in table:
            with table.deferring(self.faults, service):
                adds = table.whole("exception_type", kind, 1, 2) == 1
                (self._added if adds else self._removed)[_date(table, "date", day)].add(service)
        self.services = {week.service for week in self._weekly}.union(
            *self._added.values(), *self._removed.values()
        )

    def services_on(self, day: date) -> frozenset[str]:
        weekly = {
            week.service
            for week in self._weekly
            if week.first <= day <= week.last and week.runs[day.weekday()]
        }
        return frozenset(weekly - self._removed.get(day, set()) | self._added.get(day, set()))

    def span(self) -> str:
        days = [*self._added, *(day for week in self._weekly for day in (week.first, week.last))]
        return f"{min(days)} to {max(days)}" if days else "no date"

    def typical_weekday(self, trips: Mapping[str, int]) -> date | None:
        """Pick the middle one of the weekdays that run the commonest set of services.

        `trips` counts each service's trips. Days with under half the busiest day's trips are
        skipped.
        """
        days = set(self._added)
        for first, last in {(week.first, week.last) for week in self._weekly}:
            length = min((last - first).days, SEARCHED_DAYS)
            days.update(first + timedelta(n) for n in range(length + 1))
        running = {day: self.services_on(day).intersection(trips) for day in sorted(days)}
        running = {day: services for day, services in running.items() if services}
        running = {day: each for day, each in running.items() if day.weekday() < 5} or running
        if not running:
            return None
        seen = Counter(running.values())
        size = {services: sum(trips[each] for each in services) for services in seen}
        most = max(size.values())
        usual = max(seen, key=lambda each: (2 * size[each] >= most, seen[each], size[each]))
        alike = [day for day, services in running.items() if services == usual]
        alike = [day for day in alike if day.weekday() == 2] or alike
        return alike[len(alike) // 2]


def _date(table: Table, column: str, text: str) -> date:
    with suppress(ValueError):
        if (day := date.fromisoformat(text)).year >= 1900:
            return day
    raise table.not_a(column, text, "a date, as YYYYMMDD")
