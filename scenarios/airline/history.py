"""What the platform needs for diffs, load tests and its tests of the log."""

from collections.abc import Iterator
from random import Random

from forkyard.kit import Fact, NoArguments, Reader, ToolCall, Workload, World
from scenarios.airline.analysis.day import Day
from scenarios.airline.models import (
    Action,
    Disruption,
    Lift,
    Noting,
    PlanRequest,
    Probe,
    RuleChange,
    Search,
    WhichFlight,
)
from scenarios.airline.models.world import MAX_DISRUPTIONS
from scenarios.airline.queries import reads
from scenarios.airline.queries.writes import ADOPT, NOTE
from scenarios.airline.tools.disrupting import disrupt, lift, note, set_rules
from scenarios.airline.tools.planning import check, find_plans, try_plan
from scenarios.airline.tools.tracing import fragile_hand_offs, why_late

LOAD_TEST_NOTES = 1000
BURDENED_AIRPORTS = 3


def facts(world: Reader) -> Iterator[Fact]:
    day = Day(world)
    for window in day.disruptions:
        yield Fact(str(window), "in force")
    for plan in world.read(reads.PLANS):
        yield Fact(f"The plan “{plan['title']}”", "approved")
    for name, value in (day.rules.model_dump() | day.weights.model_dump()).items():
        what = "setting" if name in type(day.rules).model_fields else "weight"
        yield Fact(f"The {name.replace('_', ' ')} {what}", f"{value:,}")
    for row in world.read(reads.NOTES):
        yield Fact(f"The note “{row['marker']}”", "in the log")
    for flight in day.flights.values():
        late = day.late.get(flight.id)
        timing = f"{late.delay:,} minutes late" if late else "on time"
        flown = ", ".join(filter(None, (timing, flight.tail, flight.crew)))
        yield Fact(flight.id, flown if flight.status == "scheduled" else "cancelled")


def random_move(world: World, random: Random) -> None:
    """Mostly a note or a weight, as in a long log; else a disruption, a lift or a cancellation."""
    chance, day = random.random(), Day(world)
    if chance < 0.4:
        note(world, Noting(text=f"Example note {random.randrange(1000)}"))
        return
    if chance < 0.6:
        set_rules(world, RuleChange(swap=random.randrange(1000)))
        return
    flight = random.choice([each for each in day.flights.values() if each.status == "scheduled"])
    if chance > 0.9:
        with world.fork() as fork:
            tried = try_plan(fork, PlanRequest(actions=[Action(kind="cancel", flight=flight.id)]))
        world.write(ADOPT, tried.data.adoption)
    elif len(day.disruptions) >= random.randint(1, MAX_DISRUPTIONS):
        lift(world, Lift(disruption=random.choice(day.disruptions).id))
    else:
        disrupt(world, Disruption(kind="flight", target=flight.id, minutes=random.randint(5, 200)))


def workload(world: Reader) -> Workload:
    day = Day(world)
    flight = next(iter(day.flights))
    origins = [each.origin for each in day.flights.values()]
    busiest = sorted(day.airports, key=origins.count, reverse=True)[:BURDENED_AIRPORTS]
    return Workload(
        read=reads.FLIGHT,
        read_parameters={"id": flight},
        write=NOTE,
        marked=lambda marker: Noting(text=marker),
        markers=reads.NOTES,
        glance=ToolCall(why_late, WhichFlight(flight=flight)),
        changes=[ToolCall(note, Noting(text=f"Example note {n}")) for n in range(LOAD_TEST_NOTES)],
        burden=[
            ToolCall(disrupt, Disruption(kind="airport", target=code, minutes=120))
            for code in busiest
        ],
        heavy=[
            ToolCall(find_plans, Search()),
            ToolCall(fragile_hand_offs, Probe(minutes=180)),
            ToolCall(check, NoArguments()),
            ToolCall(try_plan, PlanRequest()),
        ],
    )
