"""Seeded random changes, for the tests of the log and for `bench`."""

from itertools import pairwise
from random import Random

from forkyard.kit import World
from scenarios.transit.analysis.state import State
from scenarios.transit.models.network import Leg, Steering
from scenarios.transit.models.requests import Disruption, Reopening
from scenarios.transit.models.riders import ElevatorReport
from scenarios.transit.queries import reads
from scenarios.transit.queries.writes import ADOPT_PLAN, Adoption
from scenarios.transit.tools.closures import close_stretch, reopen
from scenarios.transit.tools.findings import report_elevator
from scenarios.transit.tools.shuttles import bus_links


def random_move(world: World, random: Random) -> None:
    """Close or thin one hop, reopen, report an elevator, or adopt a plan there."""
    route = random.choice(world.read(reads.ROUTES))
    start, end = random.choice(list(pairwise(random.choice(route["patterns"]))))
    chance = random.random()
    if chance < 0.25:
        service = 50 if chance < 0.05 else 0
        close_stretch(world, Disruption(routes=[route["id"]], from_=start, to=end, service=service))
        return
    if chance > 0.95:
        report_elevator(world, ElevatorReport(station=start, route=route["id"], working=False))
        return
    if chance > 0.9 and (closures := world.read(reads.CLOSURES)):
        reopen(world, Reopening(closure=random.choice(closures)["id"]))
        return
    legs = [Leg(from_=start, to=end, buses=random.randint(1, 30), meters=1000, seconds=420)]
    links = bus_links(State(world), legs) if chance < 0.4 else []
    steering = Steering(alert_stations=[start, end], avoid=[], prefer=[])
    world.write(ADOPT_PLAN, Adoption(links=links, steering=steering))
