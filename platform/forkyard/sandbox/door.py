"""The one check of a caller, for REST, sockets, workers and the command line alike."""

from enum import Enum

from forkyard.errors import Forbidden, NotFound
from forkyard.sandbox import registry, swap
from forkyard.sandbox.grants import Grant
from forkyard.sandbox.sandbox import Sandbox
from forkyard.sandbox.store import Store, is_id
from forkyard.sandbox.swap import Swap


class NoSuchSandbox(NotFound):
    pass


class Right(Enum):
    READ = "read"
    WRITE = "change"
    APPROVE = "approve or reject decisions in"
    MANAGE = "reset, rewind, share, export or delete"
    SEE_SHARED = "see a shared run of"


class Platform(Enum):
    WORKER = "worker"
    """Carries on work that its caller was let in for, and does the upkeep."""


Principal = Grant | Platform

_RIGHTS = {
    "visitor": set(Right),
    "seat": set(Right),
    "agent": {Right.READ, Right.WRITE},
    "share": {Right.SEE_SHARED},
}


def enter(
    store: Store, principal: Principal, sandbox_id: str, right: Right, *, renew: bool = True
) -> Sandbox:
    """The sandbox, awake or not, if the principal may. An outsider can't tell that it exists."""
    while True:
        row = registry.find(store, sandbox_id) if is_id(sandbox_id) else None
        if row is None or not _reaches(principal, row["sandbox"]["owner"], sandbox_id):
            raise NoSuchSandbox("There is no such sandbox. It may have expired or been deleted.")
        if isinstance(principal, Grant) and right not in _RIGHTS[principal.kind]:
            raise Forbidden(f"This {principal.kind} token can't {right.value} a sandbox.")
        if "swap" not in row["sandbox"]:
            break
        begun = Swap.model_validate_json(row["sandbox"]["swap"])
        swap.finish(store, Sandbox.from_row(store, row), begun)
    if renew:
        registry.renew(store, row)
    return Sandbox.from_row(store, row)


def _reaches(principal: Principal, owner: str, sandbox_id: str) -> bool:
    if isinstance(principal, Platform):
        return True
    if principal.kind == "share":
        # A link keeps working when its sandbox passes from a visitor to their account.
        return principal.sandbox == sandbox_id
    return principal.owner == owner and principal.sandbox in (None, sandbox_id)
