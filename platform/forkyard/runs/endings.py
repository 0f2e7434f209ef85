"""How runs end, and what a person is told when one doesn't finish."""

import logging
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from pydantic import BaseModel

from forkyard.access.grants import WORKER
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import Refusal
from forkyard.kit.answers import Answer
from forkyard.kit.calls import Invocation, call_tool
from forkyard.kit.tools import Tool
from forkyard.runs import journal
from forkyard.runs.journal import StoredRun
from forkyard.runs.lease import Abandoned
from forkyard.runs.records import RunState
from forkyard.sandboxes import permissions, registry, usage
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.settings.layer import board_group, run_group
from forkyard.storage import headroom
from forkyard.storage.locks import best_effort_lock
from forkyard.storage.tenant_lock import tenant_lock

WRITE_LOCK_SECONDS = 15

logger = logging.getLogger(__name__)

T = TypeVar("T")

REPLACED = "The sandbox was reset, rewound or deleted."


class Replaced(Exception):
    """The world that the run began in is gone."""


class StepFailed(Refusal):
    code = "step_failed"


def end(
    services: Services, run_id: str, state: RunState, reason: str | None, result: Any = None
) -> None:
    ended = journal.end(services.store, [run_id], state, reason, result)
    services.notify_run(run_id, ended[0]["classroom"] if ended else None)
    if ended:
        usage.recount(services.store, journal.sandbox_id_of(run_id))


def cancel(services: Services, run: StoredRun) -> None:
    """A write that is under way lands first, so that whoever hears of the end sees it too."""
    with _write_lock(services, run):
        end(services, run.id, "cancelled", "It was cancelled.")


def _write_lock(services: Services, run: StoredRun) -> AbstractContextManager[bool]:
    return best_effort_lock(
        services.store, f"run-write:{run.id}", wait=True, seconds=WRITE_LOCK_SECONDS
    )


def cancel_where(services: Services, reason: str, chosen: Callable[[StoredRun], bool]) -> None:
    if run_ids := [run.id for run in journal.active(services.store) if chosen(run)]:
        ended = journal.end(services.store, run_ids, "cancelled", reason)
        boards = {board_group(row["classroom"]) for row in ended if row["classroom"]}
        services.dispatcher.notify(*boards, *map(run_group, run_ids))
        for row in ended:
            usage.recount(services.store, journal.sandbox_id_of(row["id"]))


def delete_sandboxes(services: Services, sandbox_ids: Collection[str]) -> None:
    """With their runs. The caller's right to do so has been checked."""
    with headroom.extra_memory(services.store):
        cancel_where(services, REPLACED, lambda run: run.sandbox in sandbox_ids)
        for sandbox_id in sandbox_ids:
            registry.remove(services.store, sandbox_id)
            journal.erase(services.store, sandbox_id)


def settled(services: Services, run: StoredRun) -> StoredRun:
    """The run, failed first if it is past a deadline. So none is ever shown as running for ever."""
    if reason := run.lapse(services.store):
        end(services, run.id, "failed", reason)
        return journal.find(services.store, run.id) or run
    return run


def in_sandbox(services: Services, run: StoredRun, work: Callable[[Sandbox], T]) -> T:
    """A worker's way in. A rebuild goes unnoticed; a reset, a rewind or an undo ends the run."""

    def if_same(sandbox: Sandbox) -> T:
        if sandbox.base != run.base:
            raise Replaced
        return work(sandbox)

    try:
        return with_sandbox(Caller(services, WORKER), run.sandbox, Right.WRITE, if_same)
    except permissions.NoSuchSandbox:
        raise Replaced from None


def call_in_sandbox(
    services: Services,
    run: StoredRun,
    tool: Tool[Any, Any],
    arguments: BaseModel,
    invocation: Invocation,
) -> Answer[Any]:
    def call(sandbox: Sandbox) -> Answer[Any]:
        store, scenario = services.store, services.scenario_of(sandbox)
        if tool.kind != "write":
            return call_tool(store, scenario, sandbox, tool, arguments, invocation)
        # `cancel` takes this lock too, so nothing is written once it has answered.
        with tenant_lock(store, sandbox.owner), _write_lock(services, run):
            if (latest := journal.find(store, run.id)) is None or latest.state != "running":
                raise Abandoned
            return call_tool(store, scenario, sandbox, tool, arguments, invocation)

    return in_sandbox(services, run, call)


def explain(error: Exception, run_id: str) -> str:
    """A refusal speaks for itself. Any other error's text is for the operator alone."""
    if isinstance(error, Refusal):
        return error.detail
    logger.error("Run %s failed", run_id, exc_info=error)
    return f"An unexpected {type(error).__name__} stopped it. The server's log has the details."
