"""Reads riders between stations, as a list of pairs or a matrix, and counts at stations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Columns, Record, Table, cells, find_tables, first_table, open_sheets
from forkyard.kit.wording import counted, listing, quoted
from scenarios.transit.importer.codes import Codes
from scenarios.transit.importer.matrix import MAX_PAIRS, MAX_RIDERS, Orientation, read_matrix
from scenarios.transit.importer.periods import TIME_COLUMNS, Day, Periods, Span, Wanted

DEMAND, COUNTS = "The demand file", "The counts file"
MAX_BYTES = 512 * 2**20
HOURS_OF_A_DAYS_SERVICE = 16

Key = tuple[str, ...]

_PAIRS = Columns(
    {
        "origin": "origin_station_complex_id origin origin_id origin_stop_id origin_station "
        "from from_stop_id from_station entry_station",
        "destination": "destination_station_complex_id destination destination_id "
        "destination_stop_id destination_station to to_stop_id to_station exit_station",
        "riders": "estimated_average_ridership riders ridership trips passengers count flow demand",
        **TIME_COLUMNS,
    },
    required=["origin", "destination", "riders"],
    literal=["origin", "destination"],
)
_COUNTS = Columns(
    {
        "station": "complex_id station_complex_id stop_id gtfs_stop_id station_id code station",
        "entries": "entries boardings ons",
        "exits": "exits alightings offs",
        **TIME_COLUMNS,
    },
    required=["station", "entries", "exits"],
    literal=["station"],
)


@dataclass(frozen=True)
class DemandContext:
    codes: Codes
    wanted: Wanted
    hour_share: float | None
    notes: Notes


@dataclass(frozen=True)
class Counts:
    entries: dict[str, float]
    exits: dict[str, float]
    mean_trip_minutes: float | None


def read_demand(
    path: Path, rows: Orientation | None, context: DemandContext
) -> dict[tuple[str, str], float]:
    """Read riders an hour, by origin and destination station."""
    notes = context.notes
    with open_sheets(path, DEMAND, MAX_BYTES) as sheets:
        if find_tables(sheets, DEMAND, _PAIRS):
            table = first_table(sheets, DEMAND, _PAIRS, notes)
            found = _Listed(table, ["origin", "destination"], ["riders"], context).of_the_hour()
            coded = {(origin, end): riders for (origin, end), [riders] in found.items()}
            column = table.headers["origin"]
        else:
            share = _share(DEMAND, context)
            matrix = read_matrix(sheets, DEMAND, rows, context.codes, notes)
            coded, column = {pair: riders * share for pair, riders in matrix.items()}, ""
    station = context.codes.match({code for pair in coded for code in pair}, column, DEMAND, notes)
    riders: dict[tuple[str, str], float] = defaultdict(float)
    left: dict[str, float] = defaultdict(float)
    for (origin, end), count in sorted(coded.items()):
        if origin not in station or end not in station:
            left["to or from a station that is unknown, or has no segment in the hour"] += count
        elif station[origin] == station[end]:
            left["who leave at the station where they entered"] += count
        else:
            riders[station[origin], station[end]] += count
    for why, count in left.items():
        if count:
            notes.skipped(f"{counted(round(count), 'rider')} an hour {why}.")
    return dict(sorted(riders.items()))


def read_counts(path: Path, context: DemandContext) -> Counts:
    """Read entries and exits an hour, by station."""
    with open_sheets(path, COUNTS, MAX_BYTES) as sheets:
        table = first_table(sheets, COUNTS, _COUNTS, context.notes)
        listed = _Listed(table, ["station"], ["entries", "exits"], context)
        coded, by_hour = listed.of_the_hour(), listed.totals_by_hour()
    used = {code for (code,) in coded}
    station = context.codes.match(used, table.headers["station"], COUNTS, context.notes)
    entries, exits, left = defaultdict[str, float](float), defaultdict[str, float](float), 0.0
    for (code,), (entered, exited) in sorted(coded.items()):
        if code in station:
            entries[station[code]] += entered
            exits[station[code]] += exited
        else:
            left += entered
    if left:
        context.notes.skipped(f"{left:,.0f} entries at stations with no segment in the hour.")
    if not (any(entries.values()) and any(exits.values())):
        raise BadInput(f"{COUNTS} needs both entries and exits in that hour.", code="bad_table")
    return Counts(entries, exits, _mean_trip_minutes(by_hour))


def _mean_trip_minutes(by_hour: dict[int, list[float]]) -> float | None:
    """Estimate it from a whole day's counts, by Little's law: rider-hours inside, per entry.

    The system is taken to be empty at its emptiest hour.
    """
    if len(by_hour) < HOURS_OF_A_DAYS_SERVICE:
        return None
    entered, left = map(sum, zip(*by_hour.values(), strict=True))
    day = (by_hour.get(hour, [0, 0]) for hour in range(24))
    inside = list(accumulate(entries / entered - exits / left for entries, exits in day))
    minutes = 60 * (sum(inside) - 24 * min(inside))
    return minutes if minutes > 1 else None


class _Listed:
    """A table with a row for each key and time. It is read twice, as it may be too big to hold."""

    def __init__(
        self, table: Table, keys: Sequence[str], values: Sequence[str], context: DemandContext
    ) -> None:
        self._table, self._keys, self._values, self._context = table, keys, values, context
        self._amounts = cells.Amounts(MAX_RIDERS)
        self._periods = Periods(table, context.wanted, context.notes)
        seen, repeats = set[Key](), False
        for key, record in self._records():
            for column in values:
                self._amounts.observe(record[column])
            size = record[values[0]].partition(".")[0]
            self._periods.observe(record, int(size) if size.isdecimal() and len(size) < 10 else 0)
            repeats = repeats or key in seen
            self._remember(seen, key)
        self._periods.interpret(keys_repeat=repeats)

    def of_the_hour(self) -> dict[Key, list[float]]:
        table, context, periods = self._table, self._context, self._periods
        periods.report()
        if periods.is_hourly and context.hour_share is not None:
            raise BadInput(f"{table.name} is by the hour already. Leave out the hour's share.")
        share = 1 if periods.is_hourly else _share(table.name, context)
        weights = periods.weights(context.wanted.hour)
        sums: dict[Key, list[float]] = defaultdict(lambda: [0.0] * len(self._values))
        firsts: dict[tuple[Key, Day, Span | None], tuple[str, ...]] = {}
        unused, blanks, repeats, differing = table.unused(), 0, 0, set[str]()
        for key, record in self._records():
            if not (weight := weights.get(written := periods.written(record))):
                continue
            record.check()
            if not all(key):
                raise record.fault(self._keys[key.index("")], "the station is blank")
            for place, column in enumerate(self._values):
                sums[key][place] += record.read(column, self._amounts.parse) * weight * share
                blanks += not record[column]
            others = tuple(map(record.row.at, unused))
            if (first := firsts.get(slot := (key, *periods.when(written)))) is not None:
                repeats += 1
                differing.update(
                    t for t, a, b in zip(unused.values(), first, others, strict=True) if a != b
                )
            elif len(firsts) < MAX_PAIRS:
                firsts[slot] = others
        table.report(context.notes)
        if blanks:
            context.notes.assumed(
                f"{table.name} has {counted(blanks, 'blank')}, taken as no riders."
            )
        if repeats:
            named = listing(sorted(map(quoted, differing)))
            context.notes.assumed(
                f"{table.name} has {counted(repeats, 'row')} with the stations of an earlier one"
                f"{named and f', and another {named}'}. They are added up."
            )
        return sums

    def totals_by_hour(self) -> dict[int, list[float]]:
        """Total each value by hour, over the whole file. A faulty row makes it unknown."""
        if not self._periods.is_hourly:
            return {}
        shares = defaultdict(list)
        for hour in range(24):
            for written, weight in self._periods.weights(hour).items():
                shares[written].append((hour, weight))
        totals: dict[int, list[float]] = defaultdict(lambda: [0.0] * len(self._values))
        try:
            for _, record in self._records():
                for hour, weight in shares[self._periods.written(record)]:
                    for place, column in enumerate(self._values):
                        totals[hour][place] += weight * record.read(column, self._amounts.parse)
        except BadInput as fault:
            self._context.notes.skipped(f"The other hours, because of this: {fault.detail}")
            return {}
        return totals

    def _records(self) -> Iterator[tuple[Key, Record]]:
        for record in self._table:
            key = tuple(record[column] for column in self._keys)
            if any(key) and not any(map(self._context.codes.is_total, key)):
                yield key, record

    def _remember(self, seen: set[Key], key: Key) -> None:
        seen.add(key)
        if len(seen) > MAX_PAIRS:
            raise BadInput(f"{self._table.name} has over {MAX_PAIRS:,} pairs.", code="too_large")


def _share(name: str, context: DemandContext) -> float:
    if context.hour_share is None:
        context.notes.assumed(f"{name} holds one hour. If it holds a day, give the hour's share.")
        return 1
    context.notes.assumed(f"The hour has {context.hour_share * 100:g}% of the file's riders.")
    return context.hour_share
