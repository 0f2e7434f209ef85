"""Example Air: a made-up day on real airports. Run this module to write the bundled file."""

from collections.abc import Iterator
from random import Random

from scenarios.airline.analysis.geography import block_minutes
from scenarios.airline.datasets import EXAMPLE_AIR
from scenarios.airline.importer import places, staffing
from scenarios.airline.schema.dataset import Dataset, Flight, Rules

SEED = 1
FLEET = {"ORD": 52, "DEN": 28, "ATL": 28}
SPOKES = {
    "ORD": "MSP DTW STL MCI CLE IND CMH PIT BUF OMA DSM BNA CVG GRR LGA DCA PHL",
    "DEN": "SLC PHX LAS ABQ BOI OKC TUL ICT OMA MCI BZN DFW",
    "ATL": "MCO TPA MIA JAX CLT RDU MSY MEM BNA CHS RIC DCA",
}
LAST_ARRIVAL = 22 * 60 + 45
# Minutes on the ground beyond the minimum turn.
HUB_SLACK = (5, 10, 15, 20, 25, 30, 40, 55, 70)
SPOKE_SLACK = (0, 5, 5, 10, 15, 20)
SHARE_STARTING_AWAY = 0.45
SHARE_HUB_TO_HUB = 0.12


def generate(copies: int = 1) -> Dataset:
    """`copies` multiplies the fleet, for benchmarks."""
    random, rules, hubs = Random(SEED), Rules(), list(FLEET)
    flights: list[Flight] = []
    homes = [hub for hub, size in FLEET.items() for _ in range(size * copies)]
    for number, hub in enumerate(homes, 101):
        for origin, destination, departs, arrives in _day(hub, rules, random):
            times, passengers = (departs, arrives), random.randint(90, 170)
            name = f"ZZ{len(flights) + 100}"
            flights.append(
                Flight(name, origin, destination, *times, f"T{number}", None, passengers)
            )
    flights = staffing.with_crews(flights, hubs, rules, random)
    codes = {code for each in flights for code in (each.origin, each.destination)}
    return Dataset(
        title="Example Air",
        clock="Chicago time",
        generated="Flights, crews and passengers are synthetic",
        airports=[places.airport(code) for code in sorted(codes)],
        flights=flights,
        spares=staffing.standby("S", 4, hubs, set()),
        reserves=staffing.standby("R", 10, [*hubs, hubs[0]], set()),
        connections=staffing.connections(flights, hubs, rules, random),
    )


def _day(hub: str, rules: Rules, random: Random) -> Iterator[tuple[str, str, int, int]]:
    """Fly one aircraft out and back from its hub all day. It may start at a spoke."""
    spokes, trunks = SPOKES[hub].split(), [other for other in FLEET if other != hub]
    here = random.choice(spokes) if random.random() < SHARE_STARTING_AWAY else hub
    now = random.randrange(5 * 60 + 30, 8 * 60 + 15, 5)
    while True:
        there = (
            random.choice(trunks if random.random() < SHARE_HUB_TO_HUB else spokes)
            if here == hub
            else hub
        )
        arrives = now + _block(here, there)
        if arrives > LAST_ARRIVAL:
            return
        yield here, there, now, arrives
        here = there
        now = arrives + rules.min_turn + random.choice(HUB_SLACK if here in FLEET else SPOKE_SLACK)


def _block(*codes: str) -> int:
    a, b = ((each.latitude or 0, each.longitude or 0) for each in map(places.airport, codes))
    return block_minutes(a, b)


if __name__ == "__main__":
    EXAMPLE_AIR.path.write_bytes(generate().packed())
