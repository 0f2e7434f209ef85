"""The queue of jobs, in the registry."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from forkyard.errors import OverQuota
from forkyard.graph.statement import Statement
from forkyard.kit.models import Data, copied
from forkyard.storage import file_holds
from forkyard.storage.store import Store, moment

JobState = Literal["queued", "running", "finished", "failed"]

MAX_PER_OWNER = 3
MAX_WAITING = 200
KEPT_SECONDS = 3600

_ADD = Statement(
    "jobs.add",
    """
    OPTIONAL MATCH (j:Job) WHERE j.ended_at IS NULL
    WITH count(j) AS waiting, count(CASE WHEN j.owner = $job.owner THEN 1 END) AS own
    WHERE waiting < $most_waiting AND own < $most_own
    MERGE (j:Job {id: $id})
    ON CREATE SET j += $job, j.state = 'queued', j.created_at = timestamp()
    RETURN properties(j) AS job
    """,
)
_FIND = Statement("jobs.find", "MATCH (j:Job {id: $id}) RETURN properties(j) AS job")
_OWNED = Statement(
    "jobs.owned",
    """
    MATCH (j:Job {kind: $kind, owner: $owner})
    RETURN properties(j) AS job ORDER BY j.created_at DESC, j.id SKIP $skip LIMIT $limit
    """,
)
_CLAIM = Statement(
    "jobs.claim",
    """
    OPTIONAL MATCH (busy:Job {state: 'running'})
    WITH count(busy) AS running WHERE running < $at_once
    MATCH (j:Job {state: 'queued'})
    WITH j ORDER BY j.created_at, j.id LIMIT 1
    SET j.state = 'running', j.started_at = timestamp(), j.renewed_at = timestamp()
    RETURN properties(j) AS job
    """,
)
_RENEW = Statement(
    "jobs.renew",
    """
    MATCH (j:Job {id: $id}) WITH j WHERE j.state = 'running'
    SET j.renewed_at = timestamp(), j.stage = $stage, j.percent = $percent
    RETURN j.id AS id
    """,
)
_END = Statement(
    "jobs.end",
    """
    MATCH (j:Job {id: $id}) WITH j WHERE j.ended_at IS NULL
    SET j.state = $state, j.outcome = $outcome, j.ended_at = timestamp(),
        j.files = [], j.task = '{}'
    """,
)
_UNENDED = Statement(
    "jobs.unended",
    """
    MATCH (j:Job) WHERE j.ended_at IS NULL
    RETURN j.id AS id, j.state AS state, j.files AS files, j.started_at AS started_at,
           coalesce(j.renewed_at, j.created_at) AS heard_at
    """,
)
_FORGET = Statement(
    "jobs.forget",
    """
    MATCH (j:Job) WHERE j.id = $id OR j.owner = $owner OR j.ended_at < $ended_before
    WITH j, j.files AS files DELETE j RETURN files
    """,
)


@dataclass(frozen=True)
class Job:
    id: str
    kind: str
    owner: str
    title: str
    state: JobState
    stage: str
    percent: int
    created_at: int
    task: Mapping[str, Any]
    files: Sequence[str]
    """The names of its stored inputs, which are deleted when it ends."""
    outcome: Mapping[str, Any]
    """Its result, or the code and detail of why it failed."""

    @classmethod
    def from_properties(cls, stored: Mapping[str, Any]) -> "Job":
        plain = "id", "kind", "owner", "title", "state", "created_at", "files"
        return cls(
            **{name: stored[name] for name in plain},
            stage=stored.get("stage", "") if stored["state"] == "running" else "",
            percent=100 if stored["state"] == "finished" else stored.get("percent", 0),
            task=json.loads(stored["task"]),
            outcome=json.loads(stored.get("outcome", "{}")),
        )


class Failure(Data):
    code: str
    detail: str
    file: str | None = None
    row: int | None = None
    column: str | None = None


class JobRecord(Data):
    id: str
    state: JobState
    stage: str = Field(description="What is being done, while it runs.")
    percent: int
    created_at: datetime
    failure: Failure | None

    @staticmethod
    def of(job: Job) -> "JobRecord":
        return copied(
            JobRecord,
            job,
            created_at=moment(job.created_at),
            failure=Failure(**job.outcome) if job.state == "failed" else None,
        )


def add(
    store: Store,
    job_id: str,
    *,
    kind: str,
    owner: str,
    title: str,
    task: Mapping[str, Any],
    files: Sequence[str] = (),
) -> Job:
    """Queue a job, or return the one that has this id already."""
    job = {"kind": kind, "owner": owner, "title": title, "task": json.dumps(task), "files": files}
    limits = {"most_waiting": MAX_WAITING, "most_own": MAX_PER_OWNER}
    if (row := store.registry.write(_ADD, id=job_id, job=job, **limits).first) is None:
        raise OverQuota(
            f"Imports, proofs and regrades wait {MAX_PER_OWNER} at a time for one person, and "
            f"{MAX_WAITING} for the site. Try again when one has ended.",
            retry_after=10,
        )
    return Job.from_properties(row["job"])


def find(store: Store, job_id: str) -> Job | None:
    row = store.registry.read(_FIND, id=job_id).first
    return Job.from_properties(row["job"]) if row else None


def owned(store: Store, kind: str, owner: str, skip: int, limit: int) -> list[Job]:
    rows = store.registry.read(_OWNED, kind=kind, owner=owner, skip=skip, limit=limit).rows
    return [Job.from_properties(row["job"]) for row in rows]


def claim(store: Store) -> Job | None:
    row = store.registry.write(_CLAIM, at_once=store.config.jobs_at_once).first
    return Job.from_properties(row["job"]) if row else None


def renew(store: Store, job_id: str, stage: str, percent: int) -> bool:
    return bool(store.registry.write(_RENEW, id=job_id, stage=stage, percent=percent).rows)


def end(
    store: Store, job_id: str, state: JobState, outcome: Mapping[str, Any], files: Sequence[str]
) -> None:
    store.registry.write(_END, id=job_id, state=state, outcome=json.dumps(outcome))
    file_holds.release(store, files=files)


def forget(
    store: Store, *, job_id: str = "", owner: str = "", ended_before: int | None = None
) -> None:
    found = store.registry.write(_FORGET, id=job_id, owner=owner, ended_before=ended_before)
    file_holds.release(store, files=[name for row in found.rows for name in row["files"]])


def fail_overdue(store: Store, now: int) -> bool:
    """Fail jobs whose workers died or took too long. Returns whether a queued job could start."""
    config, states = store.config, []
    forget(store, ended_before=now - KEPT_SECONDS * 1000)
    for job in store.registry.read(_UNENDED).rows:
        detail = ""
        if job["state"] == "running" and now - job["heard_at"] > config.lease_seconds * 1000:
            detail = "Its worker stopped. Try again."
        elif job["state"] == "running" and now - job["started_at"] > config.job_seconds * 1000:
            detail = f"It was stopped at the limit of {config.job_seconds} s."
        if detail:
            end(store, job["id"], "failed", {"code": "job_stopped", "detail": detail}, job["files"])
        else:
            states.append(job["state"])
    return "queued" in states and states.count("running") < config.jobs_at_once
