"""Seeded random changes, for the tests of the log and for `bench`."""

from random import Random

from forkyard.kit import World
from scenarios.airline.analysis.day import Day
from scenarios.airline.models.requests import (
    Action,
    Disruption,
    Lift,
    Noting,
    PlanRequest,
    RuleChange,
)
from scenarios.airline.models.world import MAX_DISRUPTIONS
from scenarios.airline.queries.writes import ADOPT
from scenarios.airline.tools.changes import disrupt, lift, note, set_rules
from scenarios.airline.tools.plans import try_plan


def random_move(world: World, random: Random) -> None:
    """Mostly write a note or a weight, as in a long log; otherwise disrupt, lift or cancel."""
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
