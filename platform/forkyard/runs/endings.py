"""How runs end, and what a person is told when one doesn't finish."""

import logging
from typing import Any

from forkyard.errors import NotFound, Refusal
from forkyard.graph.errors import GraphMissing
from forkyard.runs import journal
from forkyard.runs.journal import StoredRun
from forkyard.runs.records import RunState
from forkyard.runs.yard import Yard
from forkyard.sandbox.door import Platform, Right, enter
from forkyard.sandbox.log import Sealed
from forkyard.sandbox.sandbox import Sandbox

logger = logging.getLogger(__name__)

REPLACED = "The sandbox was reset or deleted."


class StepFailed(Refusal):
    code = "step_failed"


def end(yard: Yard, run_id: str, state: RunState, reason: str | None, result: Any = None) -> None:
    journal.end(yard.store, run_id, state, reason, result)
    yard.dispatcher.announce(run_id)


def settled(yard: Yard, run: StoredRun) -> StoredRun:
    """The run, failed first if it is past a deadline. So none is ever shown as running for ever."""
    if reason := run.lapse(yard.store):
        end(yard, run.id, "failed", reason)
        return journal.find(yard.store, run.id) or run
    return run


def sandbox_of(yard: Yard, run: StoredRun) -> Sandbox:
    """The sandbox that a worker is to use, provided it is still the one that the run began in."""
    try:
        sandbox = enter(yard.store, Platform.WORKER, run.sandbox, Right.WRITE, renew=False)
    except NotFound:
        raise Sealed from None
    if sandbox.era != run.era:
        raise Sealed
    return sandbox


def was_replaced(error: Exception) -> bool:
    return isinstance(error, Sealed | GraphMissing)


def explain(error: Exception, run_id: str) -> str:
    """A refusal speaks for itself. Any other error's text is for the operator alone."""
    if isinstance(error, Refusal):
        return error.detail
    logger.error("Run %s failed", run_id, exc_info=error)
    return f"An unexpected {type(error).__name__} stopped it. The server's log has the details."
