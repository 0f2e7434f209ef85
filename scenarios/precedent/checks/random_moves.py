"""Random changes, for the property test of the log and for `bench`."""

from random import Random

from forkyard.kit import World
from scenarios.precedent.analysis import cases
from scenarios.precedent.checks.workload import example_case
from scenarios.precedent.models.requests import Closing, WhichCase
from scenarios.precedent.procedures.handling import decision_on
from scenarios.precedent.queries import reads
from scenarios.precedent.queries.writes import APPROVE, REJECT
from scenarios.precedent.schema.dataset import Party
from scenarios.precedent.tools.lifecycle import close_case, open_case
from scenarios.precedent.tools.proposing import propose

_REPORTS = "Fog at the origin.", "Waiting for a spare part.", "The crew is out of hours."


def random_move(world: World, random: Random) -> None:
    """Open a case, approve or reject a proposed action, or close a case."""
    chance, queue = random.random(), world.read(reads.QUEUE, most=5)
    if chance < 0.35 or not queue:
        flights = cases.flights(world, None)[:12]
        booked = random.sample(flights, min(2, len(flights)))
        parties = [Party(size=random.randint(1, 4), booked=flight.id) for flight in booked]
        open_case(world, example_case(random.choice(_REPORTS), random.randrange(30, 240), parties))
        return
    name = random.choice(queue)["case"]["id"]
    advice = propose(world, WhichCase(case=name)).data.advice if chance < 0.9 else []
    if not advice:
        close_case(world, Closing(case=name, gap_reason="An example."))
    elif chance < 0.7:
        world.write(APPROVE, decision_on(name, advice[:1]))
    else:
        world.write(REJECT, decision_on(name, advice[:1], reason="An example."))
