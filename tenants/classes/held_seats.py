"""What becomes of a browser's seats when someone signs in on it, or makes or uses a recovery link.

The computer may be a shared one, so a seat goes along only if the person says that it is theirs,
and never if a roster or another account says otherwise.
"""

from forkyard.access.grants import ACCOUNT_PREFIX, Grant
from forkyard.classes import seats
from forkyard.classes.learner_operations import leave_seat
from forkyard.classes.seats import SeatDetails
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import Conflict, Forbidden
from forkyard.kit.models import dump
from forkyard.storage.store import Store
from tenants.accounts import accounts
from tenants.classes import learners, merging
from tenants.classes.records import HeldSeat


def choose(
    store: Store,
    grant: Grant | None,
    answer: list[str] | None,
    owner: str | None,
    email: str | None = None,
) -> list[str]:
    """The ids of the seats to bring to the owner, who is None if they have no account."""
    if grant is None or not grant.anonymous or answer == []:
        return []
    held = [each for each in seats.held(store, grant.owner) if not _holds(owner, each)]
    if held and email is None and owner and owner.startswith(ACCOUNT_PREFIX):
        account = accounts.find(store.config, owner.removeprefix(ACCOUNT_PREFIX))
        email = account.email if account else None
    own, doubtful = [], []
    for details in held:
        learner = learners.in_seat(store.config, details.seat)
        if learner.on_roster and accounts.normal_email(learner.email) == email:
            own.append(details.seat.id)
            continue
        movable = not (learner.on_roster or in_other_account(details, owner))
        about = {"class_name": details.classroom.name, "name": learner.name}
        doubtful.append(HeldSeat(id=details.seat.id, movable=movable, **about))
    if answer is None and doubtful:
        raise Conflict(
            "This browser holds a seat in a class, which may be someone else's. Send "
            "`bring_seats`, with the ids of those that are yours.",
            code="seats_held",
            seats=list(map(dump, doubtful)),
        )
    claimed = [seat for seat in doubtful if seat.id in (answer or ())]
    if not all(seat.movable for seat in claimed):
        raise Forbidden(
            "That seat is on the roster under another address, or in another account. If it is "
            "yours, go on without it, and then use its code.",
            code="not_your_seat",
        )
    return own + [seat.id for seat in claimed]


def movable(store: Store, grant: Grant | None) -> list[HeldSeat]:
    """The seats that a visitor typed a name for, which they may bring to any account."""
    held = seats.held(store, grant.owner) if grant and grant.anonymous else []
    named = ((each, learners.in_seat(store.config, each.seat)) for each in held)
    return [
        HeldSeat(id=each.seat.id, movable=True, class_name=each.classroom.name, name=learner.name)
        for each, learner in named
        if not (learner.on_roster or in_other_account(each, None))
    ]


def bring(services: Services, seat_ids: list[str], grant: Grant | None, owner: str) -> None:
    """Give the owner these seats, merging any with one that they have there. Safe to repeat."""
    store = services.store
    if grant is None:
        return
    for seat_id in seat_ids:
        if (brought := seats.find(store, seat_id)) is None:
            continue
        had = seats.held_in(store, brought.seat.classroom, owner)
        if had and had.seat.id != brought.seat.id:
            if not learners.in_seat(store.config, brought.seat).on_roster:
                merging.merge_own(services, brought.seat, had.seat, grant.owner)
            elif not learners.in_seat(store.config, had.seat).on_roster:
                merging.merge_own(services, had.seat, brought.seat, owner)
        seats.hold(store, seat_id, owner)


def leave_others(caller: Caller, answer: list[str] | None) -> None:
    """Leave the seats that aren't the caller's own, since a recovery link reaches them all."""
    if caller.grant.anonymous:
        own = choose(caller.store, caller.grant, answer, owner=None)
        for each in seats.held(caller.store, caller.person):
            if each.seat.id not in own:
                leave_seat(caller, each.seat.id)


def in_other_account(details: SeatDetails, owner: str | None) -> bool:
    return any(
        role == "learner" and holder != owner and holder.startswith(ACCOUNT_PREFIX)
        for holder, role in details.holders
    )


def _holds(owner: str | None, details: SeatDetails) -> bool:
    return owner is not None and details.role_of(owner) == "learner"
