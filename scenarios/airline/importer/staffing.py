"""Seeded crews, standby and passengers, for flights that come without them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from scenarios.airline.schema.dataset import Connection, Flight, Rules, Standby, rosters

# A roster leaves room under the limit, as a real one does.
SPARE_DUTY = 60
MAX_TRIP_MINUTES = 420
MAX_CREW_WAIT = 150
MAX_CONNECTION = 150
CHANGE_OF_AIRCRAFT = 0.35
CONNECTIONS_A_FLIGHT = 3


def busiest(flights: Iterable[Flight], count: int) -> list[str]:
    departures = Counter(sorted(each.origin for each in flights if each.status == "scheduled"))
    return [code for code, _ in departures.most_common(count)]


def standby(prefix: str, count: int, bases: Sequence[str], taken: set[str | None]) -> list[Standby]:
    """Spread standby over the bases, busiest first, under names that the file doesn't use."""
    names = (f"{prefix}{n}" for n in range(1, count + len(taken) + 1))
    free = [name for name in names if name not in taken][:count]
    return [Standby(name, bases[n % len(bases)]) for n, name in enumerate(free)]


@dataclass
class _Duty:
    id: str
    began: int
    last: Flight


def with_crews(
    flights: Sequence[Flight], bases: Sequence[str], rules: Rules, random: Random
) -> list[Flight]:
    """Give a crew to each flight without one. Crews change aircraft, so delay crosses tails."""
    longest = rules.duty_limit - rules.duty_overhead - SPARE_DUTY
    uncrewed = rosters((each for each in flights if each.crew is None), "tail").values()
    trips = [trip for legs in uncrewed for trip in _trips(legs, bases, rules, longest)]
    taken = {each.crew for each in flights}
    names = (name for n in range(101, 10**9) if (name := f"C{n}") not in taken)
    waiting: dict[str, list[_Duty]] = defaultdict(list)
    crews = {}
    for trip in sorted(trips, key=lambda legs: (legs[0].departs, legs[0].id)):
        first, last = trip[0], trip[-1]
        here = waiting[first.origin]
        here[:] = [d for d in here if first.departs - d.last.arrives <= MAX_CREW_WAIT]
        able = [
            duty
            for duty in here
            if first.departs - duty.last.arrives >= rules.min_rest
            and last.arrives - duty.began <= longest
        ]
        aboard = [duty for duty in able if duty.last.tail == first.tail]
        if able:
            duty = random.choice(
                aboard if aboard and random.random() > CHANGE_OF_AIRCRAFT else able
            )
            here.remove(duty)
        else:
            duty = _Duty(next(names), first.departs, last)
        duty.last = last
        waiting[last.destination].append(duty)
        crews.update(dict.fromkeys((leg.id for leg in trip), duty.id))
    return [each._replace(crew=crews.get(each.id, each.crew)) for each in flights]


def _trips(
    legs: Sequence[Flight], bases: Sequence[str], rules: Rules, longest: int
) -> Iterator[list[Flight]]:
    """Split legs into runs that one crew flies together, from base to base if the rules allow."""
    trip = [legs[0]]
    for leg in legs[1:]:
        if (
            leg.origin in bases
            or leg.origin != trip[-1].destination
            or leg.departs - trip[-1].arrives < rules.min_rest
            or leg.arrives - trip[0].departs > min(MAX_TRIP_MINUTES, longest)
        ):
            yield trip
            trip = []
        trip.append(leg)
    yield trip


def connections(
    flights: Sequence[Flight], bases: Sequence[str], rules: Rules, random: Random
) -> list[Connection]:
    flown = sorted(
        (each for each in flights if each.status == "scheduled"),
        key=lambda each: (each.departs, each.id),
    )
    leaving = {base: [each for each in flown if each.origin == base] for base in bases}
    room = {each.id: each.passengers for each in flown}
    made = []
    for inbound in (each for each in flown if each.destination in leaving):
        board = leaving[inbound.destination]
        start, end = (
            bisect_left(board, inbound.arrives + wait, key=lambda each: each.departs)
            for wait in (rules.min_connection, MAX_CONNECTION)
        )
        onward = [each for each in board[start:end] if each.destination != inbound.origin]
        for outbound in random.sample(onward, min(len(onward), CONNECTIONS_A_FLIGHT)):
            if party := min(random.randint(2, 14), room[inbound.id], room[outbound.id]):
                room[inbound.id] -= party
                room[outbound.id] -= party
                made.append(Connection(inbound.id, outbound.id, party))
    return made
