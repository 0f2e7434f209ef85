"""The one permission check, for REST, sockets, MCP, workers and the command line alike."""

from enum import Enum

from forkyard.access import seat_roles
from forkyard.access.controls import UnderMaintenance
from forkyard.access.grants import WORKER, Grant
from forkyard.errors import Conflict, Forbidden, NotFound
from forkyard.graph.statement import Row
from forkyard.sandboxes import registry, swap
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.sandboxes.swap import Swap
from forkyard.storage.store import Store, is_id


class NoSuchSandbox(NotFound):
    pass


class Right(Enum):
    READ = "read"
    WRITE = "change"
    APPROVE = "approve or reject decisions in"
    CANCEL = "cancel runs in"
    GRADE = "attempt exercises in"
    RESET = "reset or rewind"
    MANAGE = "rename, rebuild or remove alternatives from"
    SHARE = "share or export"
    DELETE = "delete"
    SEE_SHARED = "see a shared run of"


_RIGHTS = {
    "visitor": set(Right),
    "agent": {Right.READ, Right.WRITE, Right.CANCEL, Right.RESET},
    "share": {Right.SEE_SHARED},
    "admin": {Right.READ, Right.RESET, Right.MANAGE, Right.DELETE},
    "worker": set(Right),
}
# These reach every sandbox, even during a pause or maintenance.
_UNRESTRICTED = ("admin", "worker")
# What a pause or maintenance holds back.
_CHANGES = {Right.WRITE, Right.APPROVE, Right.GRADE, Right.RESET, Right.MANAGE}


class Paused(Conflict):
    code = "class_paused"
    detail = "Your instructor has paused the class. You can look, but not change anything."


def authorise(
    store: Store, grant: Grant, sandbox_id: str, right: Right, *, renew: bool = True
) -> Sandbox:
    """Return the sandbox, awake or not, if the grant has this right to it.

    An outsider gets the same 404 as for an id that doesn't exist. A swap that a crashed process
    began is finished first. With `renew`, the sandbox's idle clock restarts.
    """
    while True:
        row = _find(store, grant, sandbox_id) if is_id(sandbox_id) else None
        if row is None or not _reaches(grant, row):
            raise NoSuchSandbox("There is no such sandbox. It may have expired or been deleted.")
        _check_right(grant, row, right)
        if "swap" not in row["sandbox"]:
            break
        begun = Swap.model_validate_json(row["sandbox"]["swap"])
        swap.finish(store, Sandbox.from_row(store, row), begun)
    if renew:
        registry.renew(store, row)
    return Sandbox.from_row(store, row)


def _find(store: Store, grant: Grant, sandbox_id: str) -> Row | None:
    row = registry.find(store, sandbox_id)
    if row is None or "seat" not in row["sandbox"]:
        return row
    seat = seat_roles.find(store, row["sandbox"]["seat"], grant.owner)
    return seat and row | seat


def _reaches(grant: Grant, row: Row) -> bool:
    stored = row["sandbox"]
    if grant.kind in _UNRESTRICTED:
        return True
    if grant.kind == "share":
        # A link keeps working when its sandbox passes from a visitor to their account.
        return bool(grant.sandbox == stored["id"])
    if row.get("role") == "watcher":
        return grant.kind == "visitor" and grant.account is not None
    theirs = grant.owner == stored["owner"] or row.get("role") == "learner"
    return theirs and grant.sandbox in (None, stored["id"])


def _check_right(grant: Grant, row: Row, right: Right) -> None:
    if right not in _RIGHTS[grant.kind]:
        raise Forbidden(f"This {grant.kind} token can't {right.value} a sandbox.")
    if grant.kind in _UNRESTRICTED:
        return
    # An agent's grant is its own root only until a person claims the sandbox that it opened.
    if grant.kind == "agent" and right == Right.RESET and grant.root != grant.id:
        raise Forbidden("This sandbox is a person's, so only they can reset or rewind it.")
    if row.get("role") == "watcher" and right != Right.READ:
        raise Forbidden("You can look at a learner's sandbox, but not change it.", code="read_only")
    if row.get("role") and right == Right.DELETE:
        raise Forbidden("This sandbox belongs to your seat in a class. Reset it instead.")
    if right in _CHANGES and row["maintenance"] is not None:
        raise UnderMaintenance(row["maintenance"])
    if right in _CHANGES and row.get("paused"):
        raise Paused


def as_worker(store: Store, sandbox_id: str) -> Sandbox:
    """The sandbox, for upkeep. This doesn't count as a use of it."""
    return authorise(store, WORKER, sandbox_id, Right.READ, renew=False)
