"""Seeded disruptions at a made-up hub, each with a day of onward flights."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, get_args

from scenarios.precedent.schema.dataset import TRANSFER_MINUTES, Flight, Need, OpenCase, Party
from scenarios.precedent.simulation.situations import Situation, Wording, situations

DESTINATIONS = "BOS", "DEN", "LAX", "MIA", "MSP", "SEA"
NEEDY_SHARE = 0.15


class Incident(NamedTuple):
    case: OpenCase
    flights: list[Flight]


def timetable(random: Random, destinations: Sequence[str], first_number: int) -> list[Flight]:
    """Make nearly full flights every two to four hours, and two roomier ones the next morning."""
    times = []
    for destination in destinations:
        departs = random.randrange(8 * 60, 10 * 60, 5)
        while departs < 23 * 60:
            times.append((departs, destination, random.randint(0, 14)))
            departs += random.randrange(110, 231, 5)
        for earliest in (30 * 60, 33 * 60):
            departs = earliest + random.randrange(0, 91, 5)
            times.append((departs, destination, random.randint(20, 40)))
    return [
        Flight(
            id=f"ZZ{number}",
            destination=destination,
            departs=departs,
            seats=seats,
            aboard=random.randint(30, 130),
        )
        for number, (departs, destination, seats) in enumerate(sorted(times), first_number)
    ]


def disruption(
    random: Random, situation: Situation, wording: Wording, flights: Sequence[Flight]
) -> OpenCase:
    """Its passengers were booked on the first flights that they could have made on time."""
    due = random.randrange(7 * 60, 17 * 60, 5)
    first: dict[str, Flight] = {}
    for flight in flights:
        if flight.departs >= due + TRANSFER_MINUTES + 10:
            first.setdefault(flight.destination, flight)
    booked = sorted(first.values(), key=lambda flight: flight.departs)[:3]
    parties = [
        Party(
            size=random.choice((1, 1, 2, 2, 2, 3, 4, 6)),
            booked=flight.id,
            need=random.choice(get_args(Need)) if random.random() < NEEDY_SHARE else None,
        )
        for flight in booked
        for _ in range(random.randint(1, 3))
    ]
    return OpenCase(
        flight=f"ZZ{random.randint(4000, 4999)}",
        cause=situation.cause,
        report=random.choice(getattr(situation, wording)),
        due=due,
        delay=random.randrange(30, 181, 5),
        passengers=random.randint(70, 190),
        parties=parties,
    )


def incident(seed: str, number: int, wording: Wording) -> Incident:
    """Successive numbers cycle through the situations. No two incidents share a flight."""
    random = Random(f"{seed}-{number}")
    flights = timetable(random, random.sample(DESTINATIONS, 3), 10_000 + 100 * number)
    situation = situations()[number % len(situations())]
    return Incident(disruption(random, situation, wording, flights), flights)
