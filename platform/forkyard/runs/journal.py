"""Runs in the journal. Each change of state is one conditional statement, safe to repeat."""

import logging
import re
import secrets
from dataclasses import dataclass
from typing import Any

from forkyard import logs
from forkyard.errors import Conflict
from forkyard.graph.indexes import Index, ensure_indexes
from forkyard.graph.statement import Row, Statement
from forkyard.kit.models import dump
from forkyard.runs.records import UNENDED, RunState, RunSummary, clipped
from forkyard.runs.transcripts import Talk
from forkyard.sandboxes.branch import Branch
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.sandboxes.usage import RECORD_BYTES
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.packing import pack, unpack
from forkyard.storage.store import Store, moment

logger = logging.getLogger(__name__)

_INDEXES = [
    Index("Run", "id"),
    Index("Run", "sandbox"),
    Index("Run", "state"),
    Index("Run", "classroom"),
    Index("Step", "run"),
    Index("Step", "reuse_key"),
    Index("Decision", "run"),
    Index("Decision", "sandbox"),
    Index("Book", "sandbox"),
    Index("Pages", "sandbox"),
    Index("Text", "hash"),
]

# The queue is served in rounds, stored as `turn`. A class has one run in each round, so it can't
# hold others up. Everyone else joins the next round, so they can't starve a class either.
_CREATE = Statement(
    "runs.create",
    """
    CALL {
      MATCH (r:Run {sandbox: $new.sandbox}) WITH r WHERE r.key = $new.key
      RETURN collect(r)[0] AS repeated
    }
    CALL {
      MATCH (r:Run) WHERE r.state IN ['queued', 'running'] WITH r WHERE r.owner = $new.owner
      RETURN collect(r)[0] AS active
    }
    CALL {
      MATCH (r:Run {state: 'queued'})
      RETURN min(r.turn) AS serving,
        max(CASE WHEN r.classroom = $new.classroom THEN r.turn END) AS classmates
    }
    WITH repeated, active, timestamp() AS now, coalesce(classmates, serving, 0) + 1 AS turn
    FOREACH (_ IN CASE WHEN repeated IS NULL AND active IS NULL THEN [1] ELSE [] END |
      CREATE (r:Run {state: 'queued', turn: turn, created_at: now, deadline: now + $queue_ms})
      SET r += $new)
    RETURN repeated.id AS repeated, repeated.request AS request,
           active.id AS active, active.sandbox AS active_sandbox
    """,
)
_FIND = Statement(
    "runs.find", "MATCH (r:Run {id: $id}) RETURN properties(r) AS run, timestamp() AS now"
)
_OF_SANDBOX = Statement(
    "runs.of_sandbox",
    """
    MATCH (r:Run {sandbox: $sandbox})
    WITH r ORDER BY r.created_at DESC, r.id SKIP $skip LIMIT $limit
    RETURN properties(r) AS run, timestamp() AS now
    """,
)
_ACTIVE = Statement(
    "runs.active",
    """
    MATCH (r:Run) WHERE r.state IN ['queued', 'running']
    RETURN properties(r) AS run, timestamp() AS now ORDER BY r.created_at
    """,
)
_PLACE = Statement(
    "runs.place",
    """
    MATCH (r:Run {state: 'queued'})
    WITH r WHERE [r.turn, r.created_at, r.id] < [$turn, $created_at, $id]
    RETURN count(r) + 1 AS place
    """,
)
_CLAIM = Statement(
    "runs.claim",
    """
    MATCH (r:Run {state: 'queued'})
    WITH r, timestamp() AS now ORDER BY r.turn, r.created_at, r.id LIMIT 1
    SET r.state = 'running', r.started_at = now, r.deadline = now + $run_ms,
        r.lease_until = now + $lease_ms
    RETURN properties(r) AS run, now
    """,
)
_RENEW = Statement(
    "runs.renew",
    """
    MATCH (r:Run {id: $id})
    WITH r, timestamp() AS now WHERE r.state = 'running' AND r.deadline > now
    SET r.lease_until = now + $lease_ms
    RETURN r.id
    """,
)
_AMEND = Statement(
    "runs.amend", "MATCH (r:Run {id: $id}) WITH r WHERE r.state = 'running' SET r += $changes"
)
# Sets `bytes` on each run `r`.
_COUNT_BYTES = f"""
    OPTIONAL MATCH (s:Step {{run: r.id}})
    WITH r, sum({RECORD_BYTES} + size(coalesce(s.title, '')) + size(coalesce(s.arguments, ''))
                + size(coalesce(s.answer, '')) + size(coalesce(s.reason, ''))) AS steps
    OPTIONAL MATCH (d:Decision {{run: r.id}})
    WITH r, steps, sum({RECORD_BYTES} + size(d.title) + size(d.summary) + size(d.parameters))
      AS decisions
    SET r.bytes = toInteger({RECORD_BYTES} + steps + decisions + size(r.arguments)
                            + size(coalesce(r.result, '')) + size(coalesce(r.talk, '')))
"""
_UNCOUNTED = Statement(
    "runs.count_bytes",
    "    MATCH (r:Run) WHERE r.bytes IS NULL WITH r LIMIT 100" + _COUNT_BYTES + "    RETURN r.id",
)
_END = Statement(
    "runs.end",
    """
    UNWIND $ids AS id
    MATCH (r:Run {id: id})
    WITH r WHERE r.state IN ['queued', 'running']
    SET r.state = $state, r.reason = $reason, r.result = $result, r.ended_at = timestamp()
    WITH r
    OPTIONAL MATCH (s:Step {run: r.id})
    WITH r, [s IN collect(s) WHERE s.state IN ['queued', 'running']] AS unended
    FOREACH (s IN unended | SET s.state = 'stopped')
    WITH r"""
    + _COUNT_BYTES
    + """
    RETURN r.classroom AS classroom, r.id AS id, r.request_id AS request_id
    """,
)
_SANDBOXES = Statement("runs.sandboxes", "MATCH (r:Run) RETURN DISTINCT r.sandbox AS id")
_WITH_KEY = Statement(
    "runs.with_key", "MATCH (r:Run {sandbox: $sandbox}) WITH r WHERE r.key = $key RETURN r.id"
)


@dataclass(frozen=True)
class StoredRun:
    id: str
    sandbox: str
    base: int
    procedure: str
    arguments: dict[str, Any]
    state: RunState
    properties: Row
    read_at: int

    @classmethod
    def from_row(cls, row: Row) -> "StoredRun":
        run = row["run"]
        arguments = unpack(run["arguments"])
        return cls(
            run["id"], run["sandbox"], run["base"], run["procedure"], arguments, run["state"], run,
            row["now"],
        )  # fmt: skip

    @property
    def actor(self) -> str:
        """How it is named in events. In a team's sandbox, that is whoever started it."""
        return str(self.properties.get("by") or f"run:{self.id.removeprefix(self.sandbox)}")

    def overdue_reason(self, store: Store) -> str | None:
        """Why the run must be failed, if it hasn't ended and is past a deadline."""
        if self.state not in UNENDED:
            return None
        late = self.read_at > self.properties["deadline"]
        if self.state == "queued" and late:
            return f"No worker took the run within {store.config.run_queue_seconds} s."
        if self.state == "running" and late:
            return f"The run passed its time limit of {store.config.run_seconds} s."
        if self.state == "running" and self.read_at > self.properties["lease_until"]:
            return "The worker that held this run stopped answering."
        return None


def prepare(store: Store) -> None:
    ensure_indexes(store.journal, _INDEXES)


def new_id(sandbox: Sandbox) -> str:
    """A run's id starts with its sandbox's, so it can be found even while that hibernates."""
    return sandbox.id + secrets.token_hex(4)


def create(
    store: Store,
    sandbox: Sandbox,
    procedure: str,
    arguments: Any,
    idempotency: IdempotencyKey,
    talk: Talk | None = None,
    by: str | None = None,
) -> str:
    """Queue a run, unless its key is a repeat. A visitor has one unended run at a time."""
    new = {
        "id": new_id(sandbox),
        "sandbox": sandbox.id,
        "owner": sandbox.owner,
        "classroom": sandbox.enrolment.classroom if sandbox.enrolment else None,
        "base": sandbox.base,
        "revision": sandbox.revision(),
        "mode": "model" if talk else "scripted",
        "talk": pack(dump(talk)) if talk else None,
        "procedure": procedure,
        "arguments": pack(dump(arguments)),
        "key": idempotency.key,
        "request": idempotency.request,
        "request_id": logs.request_id(),
        "by": by,
    }
    queue_ms = store.config.run_queue_seconds * 1000
    row = store.journal.write(_CREATE, new=new, queue_ms=queue_ms).rows[0]
    if row["repeated"]:
        idempotency.check_same(row["request"])
        return str(row["repeated"])
    if row["active"]:
        raise Conflict(
            "You already have a run going. Wait for it, or cancel it.",
            code="run_active",
            run_id=row["active"],
            sandbox_id=row["active_sandbox"],
        )
    return str(new["id"])


def sandbox_id_of(run_id: str) -> str:
    """The id of the run's sandbox, or a blank if the run's id is malformed."""
    return run_id[:24] if re.fullmatch(r"[0-9a-f]{32}", run_id) else ""


def find(store: Store, run_id: str) -> StoredRun | None:
    row = store.journal.read(_FIND, id=run_id).first
    return StoredRun.from_row(row) if row else None


def of_sandbox(store: Store, sandbox_id: str, skip: int = 0, limit: int = 2**31) -> list[StoredRun]:
    found = store.journal.read(_OF_SANDBOX, sandbox=sandbox_id, skip=skip, limit=limit)
    return [StoredRun.from_row(row) for row in found.rows]


def active(store: Store) -> list[StoredRun]:
    """Every unended run, oldest first."""
    return [StoredRun.from_row(row) for row in store.journal.read(_ACTIVE).rows]


def claim(store: Store) -> StoredRun | None:
    """Take the first run of the queue. Of several workers, one gets it."""
    config = store.config
    row = store.journal.write(
        _CLAIM, run_ms=config.run_seconds * 1000, lease_ms=config.lease_seconds * 1000
    ).first
    return StoredRun.from_row(row) if row else None


def renew(store: Store, run_id: str) -> bool:
    """Renew the run's lease. False once it has ended or is out of time."""
    lease_ms = store.config.lease_seconds * 1000
    return bool(store.journal.write(_RENEW, id=run_id, lease_ms=lease_ms).rows)


def amend(store: Store, run_id: str, **changes: str) -> None:
    store.journal.write(_AMEND, id=run_id, changes=changes)


def end(
    store: Store, run_ids: list[str], state: RunState, reason: str | None, result: Any = None
) -> list[Row]:
    """End the runs that haven't ended yet, and return a row for each of those."""
    packed = None if result is None else pack(result)
    reason = reason and clipped(reason)
    ended = store.journal.write(_END, ids=run_ids, state=state, reason=reason, result=packed).rows
    for row in ended:
        store.meter.count("runs_ended", state=state)
        facts = logs.fields(run=row["id"], state=state, reason=reason, request_id=row["request_id"])
        logger.info("Run ended", extra=facts)
    return ended


def sandboxes(store: Store) -> list[str]:
    return [row["id"] for row in store.journal.read(_SANDBOXES).rows]


def has_key(store: Store, sandbox_id: str, idempotency: IdempotencyKey) -> bool:
    return bool(store.journal.read(_WITH_KEY, sandbox=sandbox_id, key=idempotency.key).rows)


def count_bytes(store: Store) -> None:
    """Count the bytes of runs that format 1 stored without a count."""
    while store.journal.write(_UNCOUNTED).rows:
        pass


def summarise(store: Store, run: StoredRun, present: Branch) -> RunSummary:
    stored, place = run.properties, None
    if run.state == "queued":
        order = {name: stored[name] for name in ("turn", "created_at", "id")}
        place = store.journal.read(_PLACE, **order).rows[0]["place"]
    event = present.locate(stored["revision"])
    times = ("created_at", "started_at", "ended_at")
    return RunSummary(
        id=run.id,
        sandbox_id=run.sandbox,
        procedure=run.procedure,
        arguments=run.arguments,
        mode=stored["mode"],
        state=run.state,
        place=place,
        reason=stored.get("reason"),
        revision=stored["revision"],
        event=event,
        before_reset=event is None,
        imported=stored.get("imported", False),
        result=unpack(stored.get("result")),
        talk=unpack(stored.get("talk")),
        **{name: moment(stored[name]) for name in times if name in stored},
    )
