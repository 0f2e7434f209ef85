"""Gets a caller a sandbox that is ready for work, and retries the work if its graph is replaced."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from forkyard.core.caller import Caller
from forkyard.errors import BadInput, NotFound, Unavailable
from forkyard.graph.errors import GraphMissing, StatementFailed
from forkyard.sandboxes import registry
from forkyard.sandboxes.permissions import Right, authorise
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.store import Store
from forkyard.storage.tenant_lock import tenant_lock
from forkyard.worlds.log import Frozen

T = TypeVar("T")
ATTEMPTS = 12
# A late write creates a replaced graph again, empty. A reader then finds nothing that it expects.
_SIGNS_OF_AN_EMPTY_GRAPH = (BadInput, NotFound, LookupError, StatementFailed, TypeError, ValueError)


class SandboxLost(Unavailable):
    code = "sandbox_lost"
    detail = "This sandbox's graph can't be reached. Reset it."


class SandboxBusy(Unavailable):
    code = "sandbox_busy"
    detail = "This sandbox kept being replaced while it was in use. Try again."
    retry_after = 1


def enter(caller: Caller, sandbox_id: str, right: Right) -> Sandbox:
    """Authorise the caller, wake the sandbox, and apply its class's pending orders."""
    services, failed_on = caller.services, list[Sandbox]()
    while len(failed_on) < ATTEMPTS:
        found = caller.just_read.pop(sandbox_id, None)
        sandbox = authorise(caller.store, caller.grant, sandbox_id, right, found=found)
        if sandbox.bundle:
            services.hooks.wake(services, sandbox_id)
        elif not sandbox.has_pending_orders:
            return sandbox
        else:
            try:
                services.hooks.apply_orders(services, sandbox_id)
            except (Frozen, GraphMissing):
                failed_on.append(sandbox)
    raise _gave_up(caller.store, failed_on[-1])


def with_sandbox(
    caller: Caller,
    sandbox_id: str,
    right: Right,
    work: Callable[[Sandbox], T],
    *,
    locked: bool = False,
    reads_journal: bool = False,
    entered: Sandbox | None = None,
) -> T:
    """Enter the sandbox and do `work`. Start again if its graph is replaced meanwhile.

    `locked` takes the tenant lock, for heavy work. A retry always takes it, so that a stream of
    resets can't starve the work.

    Hibernation removes runs from the journal with no error for whoever is reading them. Work that
    `reads_journal` must be safe to repeat, and is repeated if the sandbox hibernated meanwhile.

    `entered` saves a check, where the caller has just entered the sandbox with this right.
    """
    store = caller.store
    for attempt in range(ATTEMPTS):
        sandbox, entered = entered or enter(caller, sandbox_id, right), None
        with tenant_lock(store, sandbox.owner) if attempt or locked else nullcontext():
            if attempt:
                sandbox = authorise(store, caller.grant, sandbox_id, right)
                if sandbox.bundle or sandbox.has_pending_orders:
                    continue
            try:
                result = work(sandbox)
            except (Frozen, GraphMissing):
                continue
            except _SIGNS_OF_AN_EMPTY_GRAPH:
                if not _was_replaced(store, sandbox):
                    raise
            else:
                if not (reads_journal and _has_hibernated(store, sandbox)):
                    return result
    raise _gave_up(store, sandbox)


def _gave_up(store: Store, sandbox: Sandbox) -> Unavailable:
    lost = sandbox.live_graph is not None and not _was_replaced(store, sandbox)
    return SandboxLost() if lost else SandboxBusy()


def _was_replaced(store: Store, sandbox: Sandbox) -> bool:
    return registry.graph_name(store, sandbox.id) != sandbox.graph.name


def _has_hibernated(store: Store, sandbox: Sandbox) -> bool:
    row = registry.find(store, sandbox.id)
    return row is not None and row["sandbox"].get("naps", 0) != sandbox.hibernation_count
