"""Enters a run's sandbox: for a caller who names the run, or for the worker that has it."""

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

from forkyard.access.grants import WORKER
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import NotFound
from forkyard.kit.answers import Answer
from forkyard.kit.tools import Tool
from forkyard.runs import journal
from forkyard.runs.journal import StoredRun
from forkyard.runs.lease import Abandoned
from forkyard.runs.lifecycle import Replaced, fail_if_overdue, write_lock
from forkyard.runs.tool_execution import Invocation, execute
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.permissions import NoSuchSandbox, Right
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.tenant_lock import tenant_lock

T = TypeVar("T")
_NO_SUCH_RUN = "There is no such run. Its sandbox may have expired or been deleted."


def in_run_sandbox(services: Services, run: StoredRun, work: Callable[[Sandbox], T]) -> T:
    """Do a worker's work in the run's sandbox. Raises `Replaced` after a reset, rewind or undo."""

    def if_same(sandbox: Sandbox) -> T:
        if sandbox.base != run.base:
            raise Replaced
        return work(sandbox)

    try:
        return with_sandbox(Caller(services, WORKER), run.sandbox, Right.WRITE, if_same)
    except NoSuchSandbox:
        raise Replaced from None


def call_in_sandbox(
    services: Services,
    run: StoredRun,
    tool: Tool[Any, Any],
    arguments: BaseModel,
    invocation: Invocation,
) -> Answer[Any]:
    def call(sandbox: Sandbox) -> Answer[Any]:
        if tool.kind != "write":
            return execute(services, sandbox, tool, arguments, invocation)
        # `cancel` takes this lock too, so nothing is written once it has answered.
        with tenant_lock(services.store, sandbox.owner), write_lock(services, run):
            latest = journal.find(services.store, run.id)
            if latest is None or latest.state != "running":
                raise Abandoned
            return execute(services, sandbox, tool, arguments, invocation)

    return in_run_sandbox(services, run, call)


def with_run(
    caller: Caller, run_id: str, right: Right, work: Callable[[Sandbox, StoredRun], T]
) -> T:
    """Do `work` with the run and its sandbox. An outsider gets the 404 of no such run."""

    def find_and_work(sandbox: Sandbox) -> T:
        if (run := journal.find(caller.store, run_id)) is None:
            raise NotFound(_NO_SUCH_RUN)
        return work(sandbox, fail_if_overdue(caller.services, run))

    try:
        return with_sandbox(
            caller, journal.sandbox_id_of(run_id), right, find_and_work, reads_journal=True
        )
    except NoSuchSandbox:
        raise NotFound(_NO_SUCH_RUN) from None
