"""Tools that change the day."""

from collections.abc import Callable

from forkyard.kit import Answer, BadInput, Row, Suggestion, UnknownName, World, answered, write_tool
from forkyard.kit.names import find
from forkyard.kit.wording import clock, counted, minutes_of
from scenarios.airline.analysis.cascade import propagate
from scenarios.airline.analysis.day import Day
from scenarios.airline.models.answers import Disrupted, Lifted, Noted, Settings
from scenarios.airline.models.requests import Disruption, Lift, Noting, RuleChange
from scenarios.airline.models.world import MAX_DISRUPTIONS, Window
from scenarios.airline.models.writes import DisruptParameters, LiftParameters, RuleParameters
from scenarios.airline.queries.writes import DISRUPT, LIFT, NOTE, SET_RULES

MAX_ATTEMPTS = 3
# A write at this version changes nothing, but a repeated key still gets its first result.
NO_VERSION = -1


def _airport(day: Day, name: str) -> str:
    """Find an airport by its code or by its city."""
    near = [each for each in day.airports.values() if each.name.casefold() == name.casefold()]
    if name.upper() in day.airports or not near:
        return find(name, day.airports, "airport", "target")
    if len(near) > 1:
        offered = [Suggestion(value=each.code, label=f"{each.code} ({each.name})") for each in near]
        raise UnknownName(name, offered, argument="target")
    return near[0].code


def _window(day: Day, asked: Disruption) -> Window:
    if asked.kind == "flight":
        flight = day.flight(asked.target, "target")
        if flight.status != "scheduled":
            raise BadInput(f"{flight.id} is cancelled, so it can't be held.")
        target, moves = flight.id, [flight.departs]
    elif asked.kind == "aircraft":
        target = find(asked.target, day.aircraft, "aircraft", "target")
        moves = [leg.departs for leg in day.legs.get(("aircraft", target), [])]
    else:
        target = _airport(day, asked.target)
        flown = [each for each in day.flights.values() if each.status == "scheduled"]
        moves = [each.departs for each in flown if each.origin == target]
        moves += [each.arrives for each in flown if each.destination == target]
    starts = minutes_of(asked.start) if asked.start else min(moves, default=0)
    return Window(id=0, kind=asked.kind, target=target, starts=starts, ends=starts + asked.minutes)


def _with_retries(world: World, attempt: Callable[[Day], Row | None]) -> Row:
    """Retry a write that matched nothing, because an approval came between the fork and it."""
    for _ in range(MAX_ATTEMPTS):
        if (result := attempt(Day(world))) is not None:
            return result
    raise BadInput("The sandbox kept changing while its delays were worked out. Ask again.")


@write_tool("Disrupt the day")
def disrupt(world: World, asked: Disruption) -> Answer[Disrupted]:
    """Hold a flight, take an aircraft out of service, or close an airport, for a window.

    Delay then spreads along aircraft and crews until nothing changes. Disruptions add up, and
    repeating one changes nothing.
    """

    def attempt(day: Day) -> Row | None:
        window = _window(day, asked)
        change = DisruptParameters(version=day.version, **window.model_dump(exclude={"id"}))
        same = [each for each in day.disruptions if each.model_copy(update={"id": 0}) == window]
        if same:
            first = world.write(DISRUPT, change.model_copy(update={"version": NO_VERSION}))
            return dict(window) | (first or {"id": same[0].id, "changed": 0})
        if len(day.disruptions) >= MAX_DISRUPTIONS:
            raise BadInput(f"A day may have {MAX_DISRUPTIONS} disruptions. Lift one first.")
        with world.fork() as fork:
            fork.write(DISRUPT, change)
            late = propagate(fork, day.late)
        result = world.write(DISRUPT, change.model_copy(update={"late": late}))
        return result and dict(window) | dict(result)

    result = _with_retries(world, attempt)
    done = Disrupted(disruption=Window(**result), flights_changed=result["changed"])
    effect = f"It changes {counted(done.flights_changed, 'flight')}."
    return answered(f"{done.disruption}. {effect}", done)


@write_tool("Lift a disruption")
def lift(world: World, asked: Lift) -> Answer[Lifted]:
    """End one disruption, or all, and work out the delays again. Approved plans stay."""

    def attempt(day: Day) -> Row | None:
        change = LiftParameters(version=day.version, disruption=asked.disruption)
        if not any(asked.disruption in (None, each.id) for each in day.disruptions):
            return world.write(LIFT, change) or {"lifted": 0, "changed": 0}
        with world.fork() as fork:
            fork.write(LIFT, change)
            late = propagate(fork, day.late)
        return world.write(LIFT, change.model_copy(update={"late": late}))

    result = _with_retries(world, attempt)
    done = Lifted(lifted=result["lifted"], flights_changed=result["changed"])
    flights = counted(done.flights_changed, "flight")
    summary = f"Lifted {counted(done.lifted, 'disruption')}, which changes {flights}."
    return answered(summary if done.lifted else "No such disruption is in force.", done)


@write_tool("Set the limits and weights")
def set_rules(world: World, asked: RuleChange) -> Answer[Settings]:
    """Change the duty limit, the longest delay, or the weights that plans are scored by."""
    world.write(
        SET_RULES, RuleParameters.model_validate({"values": asked.model_dump(exclude_none=True)})
    )
    day = Day(world)
    limit = f"{day.rules.duty_limit} minutes ({clock(day.rules.duty_limit)})"
    summary = f"The duty limit is {limit}, a placeholder and not a regulation."
    return answered(summary, Settings(rules=day.rules, weights=day.weights))


@write_tool("Write in the desk's log")
def note(world: World, asked: Noting) -> Answer[Noted]:
    """Leave a line for whoever has the desk next. It changes no figure."""
    result = world.write(NOTE, asked)
    assert result is not None
    return answered(f"Noted: {asked.text}", Noted(id=result["id"]))
