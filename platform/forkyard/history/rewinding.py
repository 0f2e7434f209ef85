"""Going back: reset, rewind, undo and rebuild."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from forkyard.classes.apply_orders import start_of
from forkyard.core.caller import Caller
from forkyard.history.records import RebuiltSandbox
from forkyard.runs import lifecycle
from forkyard.runs.lifecycle import REPLACED
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import SandboxRecord
from forkyard.sandboxes.rewinder import Rewinder
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey

T = TypeVar("T")


def reset_sandbox(caller: Caller, sandbox_id: str, *, key: str | None = None) -> SandboxRecord:
    idempotency = IdempotencyKey.of(key)

    def to_start(rewinder: Rewinder) -> None:
        rewinder.reset(idempotency, start_of(caller.store, rewinder.sandbox))

    return replace_graph(caller, sandbox_id, caller.count_action, to_start)[0]


def undo_reset(caller: Caller, sandbox_id: str, *, key: str | None = None) -> SandboxRecord:
    undo = partial(Rewinder.undo, idempotency=IdempotencyKey.of(key, space="undo"))
    return replace_graph(caller, sandbox_id, caller.count_action, undo)[0]


def rewind_sandbox(
    caller: Caller, sandbox_id: str, revision: int, *, key: str | None = None
) -> SandboxRecord:
    idempotency = IdempotencyKey.of(key, space=f"rewind:{revision}")
    rewind = partial(Rewinder.rewind, revision=revision, idempotency=idempotency)
    return replace_graph(caller, sandbox_id, caller.count_action, rewind)[0]


def rebuild_sandbox(caller: Caller, sandbox_id: str) -> RebuiltSandbox:
    sandbox, rebuild = replace_graph(
        caller, sandbox_id, caller.count_bundle, Rewinder.rebuild, Right.MANAGE
    )
    return RebuiltSandbox(**dict(sandbox), **vars(rebuild))


def replace_graph(
    caller: Caller,
    sandbox_id: str,
    count_request: Callable[[], None],
    change: Callable[[Rewinder], T],
    right: Right = Right.RESET,
) -> tuple[SandboxRecord, T]:
    """Make the change under the tenant lock, and cancel the runs that it overtook."""
    writes = caller.services.scenario_of(enter(caller, sandbox_id, right)).write
    count_request()

    def work(sandbox: Sandbox) -> T:
        return change(Rewinder(caller.store, sandbox, writes))

    outcome = with_sandbox(caller, sandbox_id, right, work, locked=True)
    base = enter(caller, sandbox_id, Right.READ).base
    lifecycle.cancel_where(
        caller.services, REPLACED, lambda run: run.sandbox == sandbox_id and run.base != base
    )
    record = get_sandbox(caller, sandbox_id)
    caller.services.dispatcher.send_refill()
    return record, outcome
