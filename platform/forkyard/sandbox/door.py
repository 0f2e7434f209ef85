"""The one way to a sandbox, for REST, sockets, workers and the command line alike."""

from collections.abc import Callable
from enum import Enum
from typing import TypeVar

from forkyard.errors import Forbidden, NotFound, Unavailable
from forkyard.graph.errors import GraphMissing
from forkyard.sandbox import registry, swap
from forkyard.sandbox.grants import Grant
from forkyard.sandbox.log import Sealed
from forkyard.sandbox.sandbox import Sandbox
from forkyard.sandbox.store import Store, is_id

T = TypeVar("T")

ATTEMPTS = 5


class Right(Enum):
    READ = "read"
    WRITE = "change"
    APPROVE = "approve or reject decisions in"
    MANAGE = "reset or delete"


class Platform(Enum):
    WORKER = "worker"
    """Carries on work that its caller was let in for."""


Principal = Grant | Platform

_RIGHTS = {
    "visitor": set(Right),
    "seat": set(Right),
    "agent": {Right.READ, Right.WRITE},
    "share": {Right.READ},
}


def enter(
    store: Store, principal: Principal, sandbox_id: str, right: Right, *, renew: bool = True
) -> Sandbox:
    """The sandbox, if the principal may. An outsider learns nothing, not even that it exists."""
    while True:
        row = registry.find(store, sandbox_id) if is_id(sandbox_id) else None
        if row is None or not _reaches(principal, row["sandbox"]["owner"], sandbox_id):
            raise NotFound("There is no such sandbox. It may have expired or been deleted.")
        if isinstance(principal, Grant) and right not in _RIGHTS[principal.kind]:
            raise Forbidden(f"This {principal.kind} token can't {right.value} a sandbox.")
        if "next_graph" not in row["sandbox"]:
            break
        swap.finish(store, Sandbox.from_row(store, row))
    if renew:
        registry.renew(store, row)
    return Sandbox.from_row(store, row)


def inside(
    store: Store,
    principal: Principal,
    sandbox_id: str,
    right: Right,
    work: Callable[[Sandbox], T],
    *,
    renew: bool = True,
) -> T:
    """Do `work` in the sandbox, and start again if its graph is replaced meanwhile."""
    for _ in range(ATTEMPTS):
        sandbox = enter(store, principal, sandbox_id, right, renew=renew)
        try:
            return work(sandbox)
        except (Sealed, GraphMissing):
            continue
    raise Unavailable("This sandbox's graph can't be reached. Reset it.", code="sandbox_lost")


def _reaches(principal: Principal, owner: str, sandbox_id: str) -> bool:
    if isinstance(principal, Platform):
        return True
    return principal.owner == owner and principal.sandbox in (None, sandbox_id)
