"""Reads a day's rows as flights, by carrier."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date

from forkyard.kit import BadInput, Notes
from forkyard.kit.tables import Record, cells
from forkyard.kit.wording import counted, listing
from scenarios.airline.importer.timing import Timed, TimeStyle, minutes_in, time_flight

MAX_FLIGHTS = 40_000
MAX_NAME_CHARS = 30
MAX_PASSENGERS = 1000
# What older BTS files have for a tail that wasn't reported.
NO_TAIL = {"UNKNOW", "UNKNOWN", "000000", "0"}


@dataclass(frozen=True)
class Leg:
    record: Record
    name: str
    tail: str
    crew: str
    origin: str
    destination: str
    timed: Timed
    passengers: int | None
    cancelled: bool
    diverted: bool


def _name(text: str) -> str:
    text = " ".join(text.split())
    if len(text) > MAX_NAME_CHARS or not text.isprintable():
        raise ValueError(f"a name has at most {MAX_NAME_CHARS} characters, all printable")
    return text


def _required_name(text: str) -> str:
    if not text:
        raise ValueError("it is blank")
    return _name(text)


def _shows_flying(record: Record) -> bool:
    return any(record[each] for each in ("actual_departure", "actual_arrival", "arrival_delay"))


def _blank_times_mean_cancelled(records: list[Record], carrier: str, notes: Notes) -> bool:
    """With no column of cancellations, a flight that lacks the others' actual times didn't fly."""
    own = [record for record in records if record["carrier"].upper() == carrier]
    if "cancelled" in own[0].table.headers:
        return False
    # A schedule may have the columns, and nothing in them yet.
    has_times = any(record["actual_departure"] or record["actual_arrival"] for record in own)
    assumed = "a flight with no actual times was not flown" if has_times else "every flight flies"
    notes.assumed(f"The file has no column of cancellations, so {assumed}.")
    return has_times


def read_leg(record: Record, day: date, style: TimeStyle) -> Leg:
    record.check()
    name = record.read("flight", _required_name)
    if (number := cells.as_whole(name)) is not None:
        name = record.read("carrier", _name).upper() + str(number)
    origin, destination = (
        record.read(end, _required_name).upper() for end in ("origin", "destination")
    )
    if origin == destination:
        raise record.fault("destination", f"the flight leaves from {origin} too")
    passengers, tail = (
        record.optional("passengers", cells.whole),
        record.read("tail", _name).upper(),
    )
    if not 0 <= (passengers or 0) <= MAX_PASSENGERS:
        raise record.fault("passengers", f"it is not from 0 to {MAX_PASSENGERS:,}")
    return Leg(
        record,
        name,
        "" if tail in NO_TAIL else tail,
        record.read("crew", _name).upper(),
        origin,
        destination,
        time_flight(record, day, style),
        passengers,
        record.read("cancelled", cells.flag),
        record.read("diverted", cells.flag),
    )


def choose_carrier(records: list[Record], wanted: str | None) -> str:
    carriers = sorted({record["carrier"].upper() for record in records})
    if len(carriers) == 1 and (wanted is None or not carriers[0]):
        return carriers[0]
    if wanted is None or wanted.upper() not in carriers:
        problem = f"no flights of {wanted}" if wanted else "several carriers"
        choices = listing([each[:40] for each in carriers if each], 40)
        raise BadInput(f"That day has {problem}. Choose a carrier from {choices}.")
    return wanted.upper()


def read_legs(
    records: list[Record], carrier: str, day: date, style: TimeStyle, notes: Notes
) -> dict[str, list[Leg]]:
    """Refuse a bad row of the chosen carrier, and skip a bad row of any other."""
    legs: dict[str, dict[object, Leg]] = defaultdict(dict)
    left_out = Counter[str]()
    by_times = _blank_times_mean_cancelled(records, carrier, notes)
    for record in records:
        own = (code := record["carrier"].upper()) == carrier
        if not (own or record["arrival_delay"]):
            continue
        try:
            leg = read_leg(record, day, style)
            minutes_in(record, "arrival_delay"), minutes_in(record, "late_aircraft")
        except BadInput:
            if own:
                raise
            left_out["unreadable"] += 1
            continue
        if by_times and not (leg.diverted or _shows_flying(record)):
            leg = replace(leg, cancelled=True)
        key = leg.name, leg.origin, leg.destination, leg.timed.departs, leg.tail, leg.crew
        left_out["repeated"] += own and key in legs[code]
        legs[code].setdefault(key, leg)
    if len(legs[carrier]) > MAX_FLIGHTS:
        raise BadInput(f"That is {len(legs[carrier]):,} flights. The limit is {MAX_FLIGHTS:,}.")
    if left_out["repeated"]:
        notes.skipped(f"{counted(left_out['repeated'], 'row')} that repeat an earlier one.")
    if left_out["unreadable"]:
        rows = counted(left_out["unreadable"], "unreadable row")
        notes.skipped(f"{rows} of other carriers, in the comparison with reality.")
    return {code: sorted(found.values(), key=_order) for code, found in sorted(legs.items())}


def _order(leg: Leg) -> tuple[int, str, str, str]:
    return leg.timed.departs, leg.name, leg.origin, leg.tail
