"""The onward flights, and the open cases' parties on them, all on one clock."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from forkyard.kit.tables import Columns, Record, times
from forkyard.kit.wording import clock, quoted
from scenarios.precedent.analysis.cases import MAX_SHOWN_FLIGHTS
from scenarios.precedent.importer import cells, phrases
from scenarios.precedent.importer.history import OpenRow
from scenarios.precedent.importer.options import MAX_FLIGHTS
from scenarios.precedent.importer.report import Report
from scenarios.precedent.importer.table import place
from scenarios.precedent.schema.dataset import A_DAY, LAST_MINUTE, Flight, OpenCase, Party

FLIGHTS = Columns(
    {
        "flight": "flight flightnumber flightno flightnum flightid flt fltno onwardflight id",
        "destination": "destination dest to destinationairport",
        "departure": "departure departs scheduleddeparture departuretime scheddep std dep",
        "seats": "freeseats seatsfree availableseats seatsavailable seatsleft seats available free",
        "aboard": "aboard onboard booked passengers pax",
        "date": "date flightdate",
    },
    required=("flight", "destination", "departure", "seats"),
)

Numbered = dict[str, list[Flight]]
"""The departures of each flight number, in order."""


def connect(
    waiting: Sequence[OpenRow], records: Sequence[Record], report: Report
) -> tuple[list[OpenCase], list[Flight]]:
    if len(records) > MAX_FLIGHTS:
        raise records[MAX_FLIGHTS].fault("flight", f"a desk takes {MAX_FLIGHTS:,} flights")
    timed = [(record, "departure") for record in records]
    timed += [(record, "due") for case, record in waiting if case.parties]
    minutes = _on_one_clock(timed, report)
    numbered = _flights(records, minutes[: len(records)], report)
    flights = [flight for each in numbered.values() for flight in each]
    serving = Counter(flight.destination for flight in flights)
    dues, cases = iter(minutes[len(records) :]), []
    for case, record in waiting:
        due = next(dues) if case.parties else case.due
        booked = [_booked(party, due, numbered, record) for party in case.parties]
        if sum(serving[each] for each in {f.destination for f in booked}) > MAX_SHOWN_FLIGHTS:
            problem = f"over {MAX_SHOWN_FLIGHTS} flights go to its destinations. Keep the earliest"
            raise record.fault("parties", problem)
        parties = [
            party.model_copy(update={"booked": flight.id})
            for party, flight in zip(case.parties, booked, strict=True)
        ]
        cases.append(case.model_copy(update={"due": due, "parties": parties}))
    return cases, sorted(flights, key=lambda flight: (flight.departs, flight.id))


def _on_one_clock(timed: Sequence[tuple[Record, str]], report: Report) -> list[int]:
    """Return minutes from the first day's midnight. A time with no date is on that day."""
    moments = [record.read(column, times.moment) for record, column in timed]
    written = [each.day or record["date"] for each, (record, _) in zip(moments, timed, strict=True)]
    later, minutes = _days_later(set(written) - {""}) | {"": 0}, []
    for (record, column), moment, day in zip(timed, moments, written, strict=True):
        if day not in later:
            problem = f"{quoted(day)} is not a date, such as 2026-03-14"
            raise record.fault(column if moment.day else "date", problem)
        minutes.append(moment.minutes + A_DAY * later[day])
        if minutes[-1] > LAST_MINUTE:
            problem = f"flights, and open cases with parties, must fall within {LAST_MINUTE // 60}"
            raise record.fault(column, f"{problem} hours of the start of their first day")
        zoned = moment.offset is not None and column == "departure"
        report.add("zoned", f"flights {place(record)}", zoned)
    return minutes


def _days_later(texts: set[str]) -> dict[str, int]:
    """Count each date's days after the first, in the day and month order that spans fewest."""
    readings = []
    for day_first in (True, False):
        days = {text: day for text in texts if (day := times.as_day(text, day_first))}
        first = min(days.values(), default=None)
        readings.append({text: (day - (first or day)).days for text, day in days.items()})
    return min(readings, key=lambda later: (-len(later), max(later.values(), default=0)))


def _flights(records: Sequence[Record], departures: Sequence[int], report: Report) -> Numbered:
    numbered, ids = defaultdict[str, list[Flight]](list), set[str]()
    for departs, record in sorted(zip(departures, records, strict=True), key=lambda each: each[0]):
        number, where = record.read("flight", phrases.code), f"flights {place(record)}"
        earlier = numbered[number]
        name = f"{number}-{len(earlier) + 1}" if earlier else number
        if name in ids or len(earlier) == 9 or (earlier and earlier[-1].departs == departs):
            raise record.fault("flight", f"{number} is listed already. Give each its own number")
        aboard = record.optional("aboard", cells.people)
        report.add("renamed", where, earlier)
        report.add("no_aboard", where, aboard is None)
        flight = Flight(
            id=name,
            destination=record.read("destination", phrases.code),
            departs=departs,
            seats=record.read("seats", cells.people),
            **({} if aboard is None else {"aboard": aboard}),
        )
        earlier.append(flight)
        ids.add(name)
    return dict(numbered)


def _booked(party: Party, due: int, numbered: Numbered, record: Record) -> Flight:
    if party.booked not in numbered:
        advice = "" if numbered else ". Give them as the file flights, or as a second sheet"
        raise record.fault("parties", f"{party.booked} is not among the onward flights{advice}")
    for flight in numbered[party.booked]:
        if flight.departs >= due:
            return flight
    problem = f"{party.booked} leaves before this flight is due at {clock(due)}"
    raise record.fault("parties", f"{problem}. Write a departure of the next day as 06:30+1")
