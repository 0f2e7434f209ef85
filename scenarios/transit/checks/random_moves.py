"""Seeded random changes, for the tests of the log and for `bench`."""

from itertools import pairwise
from random import Random

from forkyard.kit import World
from scenarios.transit.analysis.plans import Additions, graph_changes
from scenarios.transit.analysis.state import State
from scenarios.transit.models.answers import BusLink
from scenarios.transit.models.assumptions import AssumptionChanges
from scenarios.transit.models.network import ExtraTrains, Leg, Steering
from scenarios.transit.models.requests import Disruption, Reopening
from scenarios.transit.models.riders import ElevatorReport
from scenarios.transit.queries import reads
from scenarios.transit.queries.writes import adoption
from scenarios.transit.tools.assumptions import set_assumptions
from scenarios.transit.tools.closures import close_stretch, reopen
from scenarios.transit.tools.findings import report_elevator


def random_move(world: World, random: Random) -> None:
    """Close or thin one hop, reopen, report an elevator, change an assumption, or adopt a plan."""
    route = random.choice(world.read(reads.ROUTES))
    start, end = random.choice(list(pairwise(random.choice(route["patterns"]))))
    chance = random.random()
    if chance < 0.25:
        left = 50 if chance < 0.05 else 0
        close_stretch(world, Disruption(routes=[route["id"]], from_=start, to=end, service=left))
        return
    if chance > 0.95:
        report_elevator(world, ElevatorReport(station=start, route=route["id"], working=False))
        return
    if chance > 0.9 and (closures := world.read(reads.CLOSURES)):
        reopen(world, Reopening(closure=random.choice(closures)["id"]))
        return
    if 0.88 < chance <= 0.9:
        set_assumptions(world, AssumptionChanges(stranded_minutes=random.randint(0, 120)))
        return
    legs = [Leg(from_=start, to=end, buses=random.randint(1, 30), meters=1000, seconds=420)]
    trains = [ExtraTrains(route=route["id"], trains=1)] if 0.86 < chance <= 0.88 else []
    links, service = list[BusLink](), None
    if chance < 0.4 or trains:
        links, service = graph_changes(State(world), Additions(legs, trains, []))
    steering = Steering(alert_stations=[start, end], avoid=[], prefer=[])
    world.write(*adoption(links, service, steering))
