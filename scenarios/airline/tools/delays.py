"""Tools that read the day, and follow delay through it."""

from forkyard.kit import Answer, NoArguments, Reader, answered, tool
from forkyard.kit.wording import counted, listing
from scenarios.airline.analysis.cascade import measure, to_fixpoint
from scenarios.airline.analysis.day import Day
from scenarios.airline.models.answers import Blast, Chain, Fragility, HandOff, Hop, Reached
from scenarios.airline.models.requests import Probe, Radius, WhichFlight
from scenarios.airline.models.world import Schedule
from scenarios.airline.queries import cascade, reads


@tool("Draw the day")
def schedule(world: Reader, _: NoArguments) -> Answer[Schedule]:
    """Every flight with its aircraft, crew and delay; the disruptions; the rules and weights."""
    day = Day(world)
    data = Schedule(
        **{key: day.airline[key] for key in ("title", "clock", "generated", "version")},
        rules=day.rules,
        weights=day.weights,
        airports=list(day.airports.values()),
        aircraft=list(day.aircraft.values()),
        crews=list(day.crews.values()),
        flights=list(day.flights.values()),
        late=list(day.late.values()),
        disruptions=day.disruptions,
        notes=[row["marker"] for row in world.read(reads.NOTES)],
    )
    return answered(f"{counted(len(data.flights), 'flight')}, {len(data.late):,} late.", data)


@tool("Why is this flight late", reusable=True)
def why_late(world: Reader, asked: WhichFlight) -> Answer[Chain]:
    """The hand-offs that really bind a flight, back to the first cause, with the slack of each.

    A shorter path may exist and carry less delay.
    """
    day = Day(world)
    if asked.flight is None:
        reached = world.read(reads.DOWNSTREAM, id=None)
        if not reached:
            empty = Chain(flight="", delay=0, hops=[], disruptions=[])
            return answered("No flight is late.", empty)
        flight = max(reached, key=lambda row: (row["hops"], row["delay"]))["flight"]
    else:
        flight = _flight_id(day, asked.flight)
    hops = [Hop(**row) for row in world.read(reads.CHAIN, id=flight) if row["delay"]]
    holding = {hop.held_by for hop in hops}
    windows = [each for each in day.disruptions if each.id in holding]
    chain = Chain(
        flight=flight, delay=hops[-1].delay if hops else 0, hops=hops, disruptions=windows
    )
    if not hops:
        flown = world.read(reads.FLIGHT, id=flight)[0]["status"] == "scheduled"
        return answered(f"{flight} is {'on time' if flown else 'cancelled'}.", chain)
    cause = listing(list(map(str, windows)))
    if len(hops) > 1:
        crews = sum(hop.via == "crew" for hop in hops)
        way = f"{counted(len(hops) - 1, 'hand-off')} ({crews} by crew)"
        cause = f"it comes from {hops[0].flight} through {way}. The cause: {cause}"
    return answered(f"{flight} is {counted(chain.delay, 'minute')} late: {cause}.", chain)


def _flight_id(day: Day, name: str) -> str:
    """Resolve a flight's name, reading all flights only if it isn't an exact id."""
    return name if day.world.read(reads.FLIGHT, id=name) else day.flight(name).id


@tool("Measure the blast radius", reusable=True)
def blast_radius(world: Reader, asked: Radius) -> Answer[Blast]:
    """Every flight that the disruptions make late, or that waits for one flight, hop by hop."""
    day = Day(world)
    root = asked.flight and _flight_id(day, asked.flight)
    reached = world.read(reads.DOWNSTREAM, id=root)
    rows = [row for row in reached if not row["ferry"]]
    first, later = ([row["delay"] for row in rows if bool(row["hops"]) == on] for on in (0, 1))
    blast = Blast(
        flights=[Reached(**row) for row in reached],
        primary_flights=len(first),
        knock_on_flights=len(later),
        primary_minutes=sum(first),
        knock_on_minutes=sum(later),
        aircraft=len({row["tail"] for row in rows}),
        crews=len({row["crew"] for row in rows}),
        airports=len({row["origin"] for row in rows}),
        passengers=sum(row["passengers"] for row in rows),
        most_hops=max((row["hops"] for row in rows), default=0),
        day=measure(world, day.weights),
        disruptions=day.disruptions,
    )
    if not rows:
        return answered(f"{root} is not late." if root else "No flight is late.", blast)
    return answered(
        f"{counted(sum(first), 'minute')} of delay on {counted(len(first), 'flight')} become "
        f"{sum(first) + sum(later):,} on {len(rows):,}, across "
        f"{counted(blast.aircraft, 'aircraft', 'aircraft')} and {counted(blast.crews, 'crew')}.",
        blast,
    )


@tool("Find the fragile hand-offs", reusable=True)
def fragile_hand_offs(world: Reader, probe: Probe) -> Answer[Fragility]:
    """The hand-offs through which one late flight would send the most delay down the day.

    It reads the schedule alone, and takes no account of disruptions.
    """
    with world.fork() as fork:
        changed = fork.change(cascade.PROBE, minutes=probe.minutes)[0]["changed"]
        to_fixpoint(fork, changed, cascade.SPREAD)
        found = [HandOff(**row) for row in fork.read(cascade.FRAGILE, most=probe.most)]
    summary = f"Every hand-off absorbs {probe.minutes} minutes."
    if found:
        worst = found[0]
        summary = (
            f"If {worst.inbound} is {probe.minutes} minutes late into {worst.airport}, it passes "
            f"{worst.minutes:,} minutes to {counted(worst.flights, 'flight')} through "
            f"{worst.outbound}."
        )
    return answered(summary, Fragility(minutes=probe.minutes, hand_offs=found))
