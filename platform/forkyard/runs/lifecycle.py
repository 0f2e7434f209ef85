"""Ending and cancelling runs, and the reason that a person is given when one doesn't finish."""

import logging
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from typing import Any

from forkyard.core.services import Services
from forkyard.errors import Refusal
from forkyard.runs import journal, pruning
from forkyard.runs.journal import StoredRun
from forkyard.runs.records import RunState
from forkyard.sandboxes import registry, usage
from forkyard.storage import headroom
from forkyard.storage.locks import best_effort_lock
from forkyard.storage.notifications import board_group, run_group, sandbox_group

WRITE_LOCK_SECONDS = 15

logger = logging.getLogger(__name__)


REPLACED = "The sandbox was reset, rewound or deleted."


class Replaced(Exception):
    """The run's sandbox was reset, rewound or deleted."""


class StepFailed(Refusal):
    code = "step_failed"


def end(
    services: Services, run_id: str, state: RunState, reason: str | None, result: Any = None
) -> None:
    ended = journal.end(services.store, [run_id], state, reason, result)
    announce(services, run_id, ended[0]["classroom"] if ended else None)
    if ended:
        usage.recount(services.store, journal.sandbox_id_of(run_id))


def announce(services: Services, run_id: str, classroom: str | None) -> None:
    """Tell the sockets of a run, its sandbox and its class's board that its state has changed."""
    boards = [board_group(classroom)] if classroom else []
    services.notify(run_group(run_id), sandbox_group(journal.sandbox_id_of(run_id)), *boards)


def cancel(services: Services, run: StoredRun) -> None:
    """Cancel the run, after any write that is under way. No write lands once this returns."""
    with write_lock(services, run):
        end(services, run.id, "cancelled", "It was cancelled.")


def write_lock(services: Services, run: StoredRun) -> AbstractContextManager[bool]:
    return best_effort_lock(
        services.store, f"run-write:{run.id}", wait=True, seconds=WRITE_LOCK_SECONDS
    )


def cancel_where(services: Services, reason: str, chosen: Callable[[StoredRun], bool]) -> None:
    if run_ids := [run.id for run in journal.active(services.store) if chosen(run)]:
        ended = journal.end(services.store, run_ids, "cancelled", reason)
        for row in ended:
            announce(services, row["id"], row["classroom"])
            usage.recount(services.store, journal.sandbox_id_of(row["id"]))


def delete_sandboxes(services: Services, sandbox_ids: Collection[str]) -> None:
    """Delete sandboxes with their runs. The permission check is the caller's job."""
    with headroom.extra_memory(services.store):
        cancel_where(services, REPLACED, lambda run: run.sandbox in sandbox_ids)
        for sandbox_id in sandbox_ids:
            registry.remove(services.store, sandbox_id)
            pruning.erase(services.store, sandbox_id)


def fail_if_overdue(services: Services, run: StoredRun) -> StoredRun:
    """Return the run, failed first if it is past a deadline or its worker is lost."""
    if reason := run.overdue_reason(services.store):
        end(services, run.id, "failed", reason)
        return journal.find(services.store, run.id) or run
    return run


def explain(error: Exception, run_id: str) -> str:
    """The reason to show. An unexpected error's text is only logged, since it may be private."""
    if isinstance(error, Refusal):
        return error.detail
    logger.error("Run %s failed", run_id, exc_info=error)
    return f"An unexpected {type(error).__name__} stopped it. The server's log has the details."
