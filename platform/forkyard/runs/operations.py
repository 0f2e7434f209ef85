"""What a caller can do with runs, and with the decisions that they propose."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel

from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import Conflict, NotFound
from forkyard.kit.models import NoArguments, dump, parse
from forkyard.runs import builtin, decisions, journal, lifecycle, pruning, steps
from forkyard.runs.entering import with_run
from forkyard.runs.journal import StoredRun
from forkyard.runs.records import Decision, Mode, Receipt, RunRecord, RunSummary, Step
from forkyard.runs.tool_calls import of_scenario
from forkyard.runs.transcripts import Talk
from forkyard.sandboxes import usage
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import DatasetInfo
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey, key_for_request
from forkyard.storage.notifications import sandbox_group
from forkyard.storage.store import Store

NO_MODEL = "This site has no language model."


def start_run(
    caller: Caller,
    sandbox_id: str,
    procedure_name: str | None = None,
    arguments: Any = None,
    *,
    key: str | None = None,
    mode: Mode = "scripted",
    question: str | None = None,
    scenario_id: str | None = None,
) -> RunRecord:
    """Queue a run. With no procedure, arguments or question, it is the headline run.

    A question goes to the model. If a procedure is named too, it takes over when the model fails.
    """
    sandbox = of_scenario(enter(caller, sandbox_id, Right.WRITE), scenario_id)
    name, parsed = _choose_procedure(caller.services, sandbox, procedure_name, arguments, question)
    talk = Talk(question=question) if question or mode == "model" else None
    caller.count_action(sandbox.actions_per_minute)
    idempotency = key_for_request(key, name, dump(parsed) | ({"": dump(talk)} if talk else {}))
    _make_room_for_run(caller.store, sandbox, idempotency)
    by = sandbox.actor(caller.grant) if sandbox.enrolment and sandbox.enrolment.team else None
    run_id = with_sandbox(
        caller,
        sandbox_id,
        Right.WRITE,
        lambda sandbox: journal.create(caller.store, sandbox, name, parsed, idempotency, talk, by),
    )
    caller.services.dispatcher.send_run()
    pruning.forget(caller.store, sandbox_id, kept=caller.store.config.runs_per_sandbox)
    lifecycle.announce(caller.services, run_id, usage.QuotaScope.of(sandbox).classroom)
    return get_run(caller, run_id)


def run_progress(
    caller: Caller, run_id: str, after: int, exclude: set[int], *, brief: bool
) -> tuple[RunSummary, list[Step]]:
    """The run, and its steps after number `after`, except those in `exclude`."""

    def read(sandbox: Sandbox, run: StoredRun) -> tuple[RunSummary, list[Step]]:
        # The run was read first, so one that is shown as ended has all its steps.
        summary = journal.summarise(caller.store, run, sandbox.branch)
        return summary, steps.read(caller.store, run_id, after, exclude, brief=brief)

    return with_run(caller, run_id, Right.READ, read)


def get_run(caller: Caller, run_id: str, *, brief: bool = False) -> RunRecord:
    summary, found = run_progress(caller, run_id, 0, set(), brief=brief)
    return RunRecord(**dict(summary), steps=found)


def get_step(caller: Caller, run_id: str, number: int) -> Step:
    step = with_run(caller, run_id, Right.READ, lambda *_: steps.find(caller.store, run_id, number))
    if step is None:
        raise NotFound("This run has no such step.")
    return step


def list_runs(caller: Caller, sandbox_id: str, skip: int, limit: int) -> list[RunSummary]:
    def read(sandbox: Sandbox) -> list[RunSummary]:
        stored = journal.of_sandbox(caller.store, sandbox_id, skip, limit)
        runs = (lifecycle.fail_if_overdue(caller.services, run) for run in stored)
        return [journal.summarise(caller.store, run, sandbox.branch) for run in runs]

    return with_sandbox(caller, sandbox_id, Right.READ, read, reads_journal=True)


def cancel_run(caller: Caller, run_id: str) -> RunRecord:
    with_run(caller, run_id, Right.CANCEL, lambda _, run: lifecycle.cancel(caller.services, run))
    return get_run(caller, run_id)


def list_decisions(caller: Caller, sandbox_id: str, skip: int, limit: int) -> list[Decision]:
    listed = partial(decisions.of_sandbox, caller.services, skip=skip, limit=limit)
    return with_sandbox(caller, sandbox_id, Right.READ, listed, reads_journal=True)


def approve_decision(caller: Caller, sandbox_id: str, decision_id: str) -> Receipt:
    return _decide(caller, sandbox_id, partial(decisions.approve, decision_id=decision_id))


def reject_decision(
    caller: Caller, sandbox_id: str, decision_id: str, reason: str | None = None
) -> Receipt:
    reject = partial(decisions.reject, decision_id=decision_id, reason=reason)
    return _decide(caller, sandbox_id, reject)


def _decide(caller: Caller, sandbox_id: str, decide: Callable[..., Receipt]) -> Receipt:
    def work(sandbox: Sandbox) -> Receipt:
        return decide(caller.services, sandbox, actor=sandbox.actor(caller.grant))

    receipt = with_sandbox(caller, sandbox_id, Right.APPROVE, work, locked=True, reads_journal=True)
    # A decision may have made other requests for approval stale.
    caller.services.notify(sandbox_group(sandbox_id))
    return receipt


def _make_room_for_run(store: Store, sandbox: Sandbox, idempotency: IdempotencyKey) -> None:
    try:
        usage.require_room(store, usage.QuotaScope.of(sandbox))
    except usage.StorageFull as refusal:
        if journal.has_key(store, sandbox.id, idempotency):
            return
        # A learner can't delete a sandbox, so their oldest runs make way instead.
        if not (sandbox.enrolment and pruning.forget_bytes(store, sandbox.id, refusal.excess)):
            raise
        usage.recount(store, sandbox.id)


def _choose_procedure(
    services: Services, sandbox: Sandbox, name: str | None, arguments: Any, question: str | None
) -> tuple[str, BaseModel]:
    if question and arguments is None and name in (None, builtin.ASK.name, builtin.ANALYST.name):
        if not services.store.config.model:
            raise Conflict(f"{NO_MODEL} Choose a procedure, which is scripted.", code="no_model")
        return name or builtin.ASK.name, NoArguments()
    scenario = services.scenario_of(sandbox)
    procedure = scenario.procedure(name)
    if arguments is None:
        theirs = DatasetInfo.of(sandbox.template).presets
        presets = theirs if theirs and procedure is scenario.procedures[0] else procedure.presets
        arguments = dict(presets[0].arguments) if presets else {}
    return procedure.name, parse(procedure.arguments, arguments)
