"""Through the door to a sandbox that is awake, and stays the same one while work is done."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from forkyard.access.grants import Grant
from forkyard.core.services import Services
from forkyard.errors import BadInput, NotFound, Unavailable
from forkyard.graph.errors import GraphMissing, StatementFailed
from forkyard.sandbox import door, registry
from forkyard.sandbox.door import Right
from forkyard.sandbox.sandbox import Sandbox
from forkyard.storage.tenant_lock import tenant_lock
from forkyard.worlds.log import Frozen

T = TypeVar("T")

ATTEMPTS = 12
# A late write revives a replaced graph, empty, and a reader then finds nothing that it expects.
_SIGNS_OF_AN_EMPTY_GRAPH = (BadInput, NotFound, LookupError, StatementFailed, TypeError, ValueError)


class SandboxLost(Unavailable):
    def __init__(self) -> None:
        super().__init__("This sandbox's graph can't be reached. Reset it.", code="sandbox_lost")


class SandboxBusy(Unavailable):
    def __init__(self) -> None:
        detail = "This sandbox kept being replaced while it was in use. Try again."
        super().__init__(detail, code="sandbox_busy", retry_after=1)


def enter(services: Services, grant: Grant, sandbox_id: str, right: Right) -> Sandbox:
    """Awake, and with every order of its class carried out."""
    failed_on: list[Sandbox] = []
    while len(failed_on) < ATTEMPTS:
        sandbox = door.enter(services.store, grant, sandbox_id, right)
        if sandbox.bundle:
            services.hooks.wake(services, sandbox_id)
        elif not sandbox.behind:
            return sandbox
        else:
            try:
                services.hooks.apply_orders(services, sandbox_id)
            except (Frozen, GraphMissing):
                failed_on.append(sandbox)
    raise _gave_up(services, failed_on[-1])


def inside(
    services: Services,
    grant: Grant,
    sandbox_id: str,
    right: Right,
    work: Callable[[Sandbox], T],
    *,
    reads_journal: bool = False,
    entered: Sandbox | None = None,
) -> T:
    """Do `work` in the sandbox, and start again if its graph is replaced meanwhile.

    Later tries take the owner's turn, which a reset needs too, so no stream of resets starves it.

    Hibernation takes runs out of the journal with no error for whoever is reading them. Work that
    `reads_journal` must be safe to repeat, and counts only if the sandbox stayed awake.
    `entered` is the sandbox, if the caller has just entered it with this right.
    """
    for attempt in range(ATTEMPTS):
        sandbox, entered = entered or enter(services, grant, sandbox_id, right), None
        with tenant_lock(services.store, sandbox.owner) if attempt else nullcontext():
            if attempt:
                sandbox = door.enter(services.store, grant, sandbox_id, right)
                if sandbox.bundle or sandbox.behind:
                    continue
            try:
                result = work(sandbox)
            except (Frozen, GraphMissing):
                continue
            except _SIGNS_OF_AN_EMPTY_GRAPH:
                if not _was_replaced(services, sandbox):
                    raise
            else:
                if not (reads_journal and _has_napped(services, sandbox)):
                    return result
    raise _gave_up(services, sandbox)


def _gave_up(services: Services, sandbox: Sandbox) -> Unavailable:
    lost = sandbox.live_graph is not None and not _was_replaced(services, sandbox)
    return SandboxLost() if lost else SandboxBusy()


def _was_replaced(services: Services, sandbox: Sandbox) -> bool:
    return registry.graph_name(services.store, sandbox.id) != sandbox.graph.name


def _has_napped(services: Services, sandbox: Sandbox) -> bool:
    row = registry.find(services.store, sandbox.id)
    return row is not None and row["sandbox"].get("naps", 0) != sandbox.naps
