"""Builds a dataset from a flights file."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time
from pathlib import Path
from random import Random

from forkyard.kit import BadInput, Imported, Notes, Preset, Progress
from forkyard.kit.tables.times import are_hhmm
from forkyard.kit.wording import clock, counted, listing
from scenarios.airline.importer import places, staffing
from scenarios.airline.importer.legs import Leg, choose_carrier, read_legs
from scenarios.airline.importer.options import Options
from scenarios.airline.importer.report import report
from scenarios.airline.importer.table import read_day
from scenarios.airline.importer.timing import TimeStyle, instants
from scenarios.airline.importer.turns import flown_turns, minimum_turn
from scenarios.airline.schema.dataset import Dataset, Flight, Rules

SEED = 1
UNDATED = date(2026, 1, 14)
MAX_BASES = 10
AIRPORTS_A_BASE = 8
FOG = 6 * 60, 8 * 60


def import_day(files: Mapping[str, Path], options: Options, progress: Progress) -> Imported:
    notes, utc = Notes(), options.times == "utc"
    progress("Reading the flights", 0)
    rows = read_day(files["flights"], options.date, notes, progress)
    if rows.day is None and not utc:
        notes.assumed("The file has no dates, so time zones are as in January.")
    day, carrier = rows.day or UNDATED, choose_carrier(rows.records, options.carrier)
    progress("Putting every time on one clock", 0.5)
    hhmm = are_hhmm(record[end] for record in rows.records for end in ("departure", "arrival"))
    style = TimeStyle(day_first=rows.day_first, hhmm=hhmm, utc=utc)
    everyone = read_legs(rows.records, carrier, day, style, notes)
    legs, least = everyone[carrier], {code: minimum_turn(each) for code, each in everyone.items()}
    if options.min_turn is None:
        notes.assumed(f"The minimum turn is {least[carrier]} minutes.")
    else:
        least[carrier] = options.min_turn
    if not (flown := [leg for leg in legs if not leg.cancelled]):
        raise BadInput("Every flight of that day was cancelled, so there is nothing to disrupt.")

    progress("Rostering crews and passengers", 0.8)
    random = Random(SEED)
    rest = min(least[carrier], Rules().min_rest) if options.min_rest is None else options.min_rest
    rules = Rules(min_turn=least[carrier], min_rest=rest, duty_limit=options.duty_limit)
    hub = Counter(sorted(leg.origin for leg in flown)).most_common(1)[0][0]
    midnight, clock_name = _clock(day, hub, utc)
    flights = list(_flights(legs, midnight, random))
    codes = sorted({code for leg in legs for code in (leg.origin, leg.destination)})
    bases = staffing.busiest(flights, min(MAX_BASES, 1 + len(codes) // AIRPORTS_A_BASE))
    flights = staffing.with_crews(flights, bases, rules, random)
    tails, crews = {each.tail for each in flights}, {each.crew for each in flights}
    spares = 1 + len(tails) // 30 if options.spares is None else options.spares
    reserves = 1 + len(crews) // 20 if options.reserves is None else options.reserves
    made_up = ["crews"] * any(not leg.crew for leg in flown)
    made_up += ["passengers"] * any(leg.passengers is None for leg in flown)
    when = f"on {rows.day}" if rows.day else ""
    dataset = Dataset(
        title=options.title or f"{carrier[:40] or 'Schedule'} {when}".strip(),
        clock=clock_name,
        generated=f"{listing([*made_up, 'connections', 'standby']).capitalize()} are generated",
        airports=list(map(places.airport, codes)),
        flights=flights,
        spares=staffing.standby("S", spares, bases, tails),
        reserves=staffing.standby("R", reserves, bases, crews),
        connections=staffing.connections(flights, bases, rules, random),
        rules=rules,
        day=str(day),
        turns=[t for code, each in everyone.items() for t in flown_turns(code, each, least[code])],
    )
    figures = report(legs, dataset, notes)
    standby = f"{counted(spares, 'spare')} and {counted(reserves, 'reserve crew')}"
    notes.assumed(f"{dataset.generated}, with {standby} at {listing(bases, MAX_BASES)}.")
    notes.assumed(f"The duty limit of {rules.duty_limit} minutes is a placeholder.")
    from_bts = "cancelled" in rows.records[0].table.headers
    return Imported(
        content=dataset.packed(),
        title=dataset.title,
        description=f"{counted(len(flights), 'flight')}, in {clock_name}.",
        credit="Flights are from US Bureau of Transportation Statistics data. " * from_bts
        + places.CREDIT,
        notice=f"{dataset.generated}, not real.",
        figures=figures,
        notes=notes,
        presets=list(_presets(dataset, hub)),
    )


def _clock(day: date, hub: str, utc: bool) -> tuple[int, str]:
    """Use the hub's UTC offset at noon all day, so that no hour is repeated or skipped."""
    if utc or (zone := places.zone_at(hub)) is None:
        return instants(day, 0, UTC)[0], "UTC"
    name = f"{places.airport(hub).name} time ({datetime.combine(day, time(12), zone):UTC%z})"
    return instants(day, 720, zone)[0] - 720, name


def _flights(legs: Sequence[Leg], midnight: int, random: Random) -> Iterator[Flight]:
    """Make the flights. A number that several legs share gets its origin too: WN1234-MDW."""
    shared, taken = Counter(leg.name for leg in legs), set[str]()
    for leg in legs:
        id_ = stem = leg.name if shared[leg.name] == 1 else f"{leg.name}-{leg.origin}"
        while id_ in taken:
            id_ = f"{stem}-{leg.record.row.number}" if id_ == stem else f"{id_}+"
        taken.add(id_)
        yield Flight(
            id_,
            leg.origin,
            leg.destination,
            leg.timed.departs - midnight,
            leg.timed.arrives - midnight,
            leg.tail or (None if leg.cancelled else f"?{id_}"),
            None if leg.cancelled else leg.crew or None,
            random.randint(90, 170) if leg.passengers is None else leg.passengers,
            "not_flown" if leg.cancelled else "scheduled",
        )


def _presets(dataset: Dataset, hub: str) -> Iterator[Preset]:
    flown = [each for each in dataset.flights if each.status == "scheduled"]
    morning = any(each.origin == hub and FOG[0] <= each.departs < FOG[1] for each in flown)
    fog = {"kind": "airport", "target": hub, "minutes": FOG[1] - FOG[0]}
    fog |= {"start": clock(FOG[0])} if morning else {}
    yield Preset("morning-fog", f"Morning fog at {hub}", fog, "It closes for two hours.")

    tail = Counter(each.tail for each in flown).most_common(1)[0][0]
    grounded = {"kind": "aircraft", "target": tail, "minutes": 240}
    about = f"{tail} needs four hours of repairs before its first flight."
    yield Preset("out-of-service", "An aircraft out of service", grounded, about)

    began = {each.crew: each.departs for each in reversed(flown)}
    last = max(flown, key=lambda each: each.arrives - began[each.crew])
    duty = last.arrives - began[last.crew] + dataset.rules.duty_overhead
    minutes = min(240, max(0, dataset.rules.duty_limit - duty) + 30)
    held = {"kind": "flight", "target": last.id, "minutes": minutes}
    about = f"{last.id} is held for {minutes} minutes, at the end of the longest duty."
    yield Preset("crew-limit", "A crew near its limit", held, about)
