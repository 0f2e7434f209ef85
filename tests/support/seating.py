"""Classes and accounts inside the test's own process, without MongoDB."""

from forkyard.access import grants
from forkyard.classes import seats
from forkyard.classes.learner_operations import open_seat
from forkyard.classes.staff_operations import create_class
from forkyard.core.caller import Caller
from forkyard.sandboxes.operations import open_sandbox
from forkyard.storage.store import new_id
from support.local import LocalBox


def new_class(local):
    class_id = new_id()
    create_class(local.services, class_id, "Example class", local.services.templates()[:1])
    return class_id


def join(local, class_id, address="local"):
    """A new learner's sandbox, with their `seat_id`."""
    caller = local.caller(address)
    seat_id = seats.take_new(local.store, class_id, caller.grant.owner)
    box = LocalBox(caller, open_seat(caller, seat_id).sandboxes[0].id)
    box.seat_id = seat_id
    return box


def member(local, account=None, address="local"):
    return Caller(local.services, grants.for_account(local.store, account or new_id()), address)


def opened_by(caller):
    return LocalBox(caller, open_sandbox(caller, "toy")[0].id)
