"""The desk with no memory: one sensible rule for every disruption."""

from collections.abc import Sequence

from scenarios.precedent.schema.dataset import (
    NEXT_MORNING,
    TRANSFER_MINUTES,
    Action,
    Flight,
    OpenCase,
)

# Of margins from 0 to 180 and holds from 0 to 45, these did best on 2,000 cases kept for tuning.
MARGIN = 60
MAX_HOLD = 45
MEAL_AFTER = 120


def plan(
    case: OpenCase,
    flights: Sequence[Flight],
    margin: int = MARGIN,
    max_hold: int = MAX_HOLD,
) -> list[Action]:
    """Expect the announced delay and a margin. Hold a connection briefly where that costs less than
    it saves; else rebook on the first flight with seats, those in need first.
    """
    ready = case.due + case.delay + TRANSFER_MINUTES + margin
    by_id, seats = {each.id: each for each in flights}, {each.id: each.seats for each in flights}
    actions, held = [], set()
    for number, party in sorted(enumerate(case.parties, 1), key=lambda each: not each[1].need):
        booked = by_id[party.booked]
        if party.need:
            actions.append(Action(kind="priority", party=number))
        if (short := ready - booked.departs) <= 0 or booked.id in held:
            continue
        later = [f for f in flights if f.destination == booked.destination and f.departs >= ready]
        later = [each for each in later if seats[each.id] >= party.size]
        first = min(later, key=lambda each: each.departs, default=None)
        waiting = sum(each.size for each in case.parties if each.booked == booked.id)
        saved = waiting * (first.departs - ready if first else 24 * 60)
        if short <= max_hold and short * booked.aboard < saved:
            held.add(booked.id)
            actions.append(Action(kind="hold", flight=booked.id, minutes=short))
        elif first:
            seats[first.id] -= party.size
            actions.append(Action(kind="rebook", party=number, flight=first.id))
            if first.departs >= NEXT_MORNING:
                actions.append(Action(kind="hotel", party=number))
            elif first.departs - ready + margin >= MEAL_AFTER:
                actions.append(Action(kind="meal", party=number))
    return actions
