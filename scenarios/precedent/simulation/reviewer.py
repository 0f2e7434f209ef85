"""A stand-in for the person who decides. They know the kind of situation, but not the luck."""

from collections.abc import Sequence
from random import Random

from scenarios.precedent.schema.dataset import Action, Flight, OpenCase
from scenarios.precedent.simulation.outcomes import Luck, journeys, seated

IMAGINED_DAYS = 9
ATTENTIVE_SHARE = 0.7


def doubted(case: OpenCase, flights: Sequence[Flight], actions: Sequence[Action]) -> list[Action]:
    """The rebookings and holds that would fail on most days. Some cases get no second look."""
    if Random(f"{case.flight} {case.due} review").random() > ATTENTIVE_SHARE:
        return []
    left = seated(case, flights, actions)
    days = [journeys(Luck(case, draw), left, actions)[0] for draw in range(1, IMAGINED_DAYS + 1)]

    def fails(action: Action) -> bool:
        on_it = [n for n, party in enumerate(case.parties, 1) if party.booked == action.flight]
        number = action.party or on_it[0]
        return 2 * sum(day[number - 1].as_planned for day in days) < len(days)

    return [each for each in actions if each.kind in ("rebook", "hold") and fails(each)]
