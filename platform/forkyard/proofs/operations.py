"""Asking for a proof, reading it, and the job that works it out."""

import time
from functools import partial
from typing import Any

from forkyard.access.grants import WORKER
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.datasets import library
from forkyard.errors import Conflict, NotFound
from forkyard.jobs import job_queue
from forkyard.jobs.job_queue import Job, JobRecord
from forkyard.kit.importing import Progress
from forkyard.kit.models import dump
from forkyard.kit.oracle import Case, Happened, compare
from forkyard.proofs.records import Proof, ProofRecord, StatementUse
from forkyard.runs import journal, steps
from forkyard.runs.entering import with_run
from forkyard.runs.journal import StoredRun
from forkyard.sandboxes import undo_store
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.store import hashed
from forkyard.worlds import templates

KIND = "proof"


def get_proof(caller: Caller, run_id: str) -> ProofRecord:
    job = with_run(
        caller, run_id, Right.READ, lambda *_: job_queue.find(caller.store, _job_id(run_id))
    )
    proof = Proof(**job.outcome) if job and job.state == "finished" else None
    return ProofRecord(job=job and JobRecord.of(job), proof=proof)


def prove_run(caller: Caller, run_id: str) -> ProofRecord:
    """Queue a proof of the run. Asking again changes nothing, unless the last try failed."""
    with_run(caller, run_id, Right.READ, partial(_queue_proof, caller))
    caller.services.dispatcher.send_job()
    return get_proof(caller, run_id)


def _queue_proof(caller: Caller, sandbox: Sandbox, stored: StoredRun) -> None:
    store, job_id = caller.store, _job_id(stored.id)
    run = journal.summarise(store, stored, sandbox.branch)
    if caller.services.scenario_of(sandbox).oracle is None:
        raise Conflict("This scenario has no oracle to check against.", code="no_oracle")
    if run.state != "finished":
        raise Conflict("Only a finished run can be proved.", code="run_unfinished")
    if run.talk or run.mode == "model":
        detail = "The oracle follows a script, and a model or an agent had a hand in this run."
        raise Conflict(detail, code="not_scripted")
    if run.imported:
        raise Conflict("This run came in a bundle. Run it here to prove it.", code="imported")
    if (earlier := job_queue.find(store, job_id)) and earlier.state != "failed":
        return
    caller.count_action()
    job_queue.forget(store, job_id=job_id)
    # The worker reads the log itself, so that the queue holds no copies of logs.
    undo_store.events_at(store, sandbox, run.revision)
    task = {"template": sandbox.template.id, "run": dump(run)}
    job_queue.add(
        store, job_id, kind=KIND, owner=caller.grant.owner, title=run.procedure, task=task
    )


def work(services: Services, job: Job, progress: Progress) -> dict[str, Any]:
    run = dict(job.task["run"])

    def read(sandbox: Sandbox) -> list[Happened]:
        run["steps"] = list(map(dump, steps.read(services.store, run["id"], 0)))
        _, events = undo_store.events_at(services.store, sandbox, run["revision"])
        return [Happened(event.statement, event.parameters) for event in events]

    history = with_sandbox(
        Caller(services, WORKER), run["sandbox_id"], Right.READ, read, reads_journal=True
    )
    template = templates.find(services.store, job.task["template"])
    if template is None or not run["steps"]:
        raise NotFound("The run was deleted while it waited.")
    scenario = services.catalog[template.scenario]
    assert scenario.oracle is not None
    progress("The oracle is working out every figure", 0.1)
    with library.source_of(services, template) as dataset:
        started = time.perf_counter()
        case = Case(run["id"], run["procedure"], run["arguments"], history)
        figures = compare(scenario.oracle(dataset), case, run)
        oracle_ms = round((time.perf_counter() - started) * 1000)
        assumptions = list(scenario.assumptions(dataset)) if scenario.assumptions else []
    proof = Proof(
        agrees=all(figure.agrees for figure in figures),
        figures=figures,
        certificates=list(scenario.certificates(run)) if scenario.certificates else [],
        assumptions=assumptions,
        statements=_uses([query for step in run["steps"] for query in step["answer"]["queries"]]),
        oracle_ms=oracle_ms,
    )
    return dump(proof)


def _uses(queries: list[dict[str, Any]]) -> list[StatementUse]:
    by_name: dict[str, list[dict[str, Any]]] = {}
    for query in queries:
        by_name.setdefault(query["statement"], []).append(query)
    return [
        StatementUse(
            name=name,
            times=len(ran),
            rows=sum(query["rows"] for query in ran),
            engine_ms=round(sum(query["engine_ms"] for query in ran), 1),
        )
        for name, ran in by_name.items()
    ]


def _job_id(run_id: str) -> str:
    return hashed(KIND, run_id)[:24]
