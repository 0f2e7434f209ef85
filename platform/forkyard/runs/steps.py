"""Steps in the journal. Nothing is stored for a run that has ended."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Protocol

from pydantic import BaseModel

from forkyard.graph.statement import Row, Statement
from forkyard.kit.answers import Answer
from forkyard.kit.models import dump
from forkyard.kit.tools import ToolKind
from forkyard.runs.records import Step, StepState, clipped
from forkyard.storage.packing import pack, unpack
from forkyard.storage.store import Store

_ADD = Statement(
    "steps.add",
    """
    MATCH (r:Run {id: $run})
    WITH r, timestamp() AS now WHERE r.state = 'running' AND r.deadline > now
    UNWIND $steps AS step
    CREATE (s:Step {run: $run, state: $state, started_at: now, attempts: 0})
    SET s += step
    RETURN s.number
    """,
)
_CLAIM = Statement(
    "steps.claim",
    """
    MATCH (s:Step {run: $run})
    WITH s, timestamp() AS now
    WHERE s.number = $number
      AND (s.state = 'queued' OR (s.state = 'running' AND s.lease_until < now))
    SET s.state = 'running', s.started_at = now, s.lease_until = now + $lease_ms,
        s.attempts = s.attempts + 1
    RETURN properties(s) AS step
    """,
)
_RENEW = Statement(
    "steps.renew",
    """
    MATCH (s:Step {run: $run})
    WITH s WHERE s.number = $number AND s.state = 'running'
    SET s.lease_until = timestamp() + $lease_ms
    RETURN s.number
    """,
)
# A step whose sandbox changed under it gives up its key, since it answers for another world.
_END = Statement(
    "steps.end",
    """
    MATCH (s:Step {run: $run})
    WITH s WHERE s.number = $number AND s.state IN ['queued', 'running']
    SET s.state = $state, s.answer = $answer, s.reason = $reason,
        s.duration_ms = timestamp() - s.started_at,
        s.reuse_key = CASE WHEN s.reuse_revision = $revision THEN s.reuse_key END
    WITH s
    MATCH (r:Run {id: $run})
    SET r.revision = coalesce($revision, r.revision)
    """,
)
_READ = Statement(
    "steps.read",
    """
    MATCH (s:Step {run: $run})
    WITH s WHERE s.number > $after AND NOT s.number IN $exclude
    RETURN properties(s) AS step ORDER BY s.number
    """,
)
_FIND = Statement(
    "steps.find",
    "MATCH (s:Step {run: $run}) WITH s WHERE s.number = $number RETURN properties(s) AS step",
)
_PROGRESS = Statement(
    "steps.progress",
    """
    MATCH (s:Step {run: $run})
    WITH s WHERE s.number > $after
    RETURN s.number AS number, s.state AS state, s.attempts AS attempts,
           s.state = 'running' AND s.lease_until < timestamp() AS lapsed
    """,
)


class ToolLike(Protocol):
    """The attributes of a tool that a step stores."""

    @property
    def name(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def kind(self) -> ToolKind: ...


class NewStep(NamedTuple):
    number: int
    tool: ToolLike
    arguments: BaseModel
    title: str

    @property
    def row(self) -> Row:
        return {
            "number": self.number,
            "tool": self.tool.name,
            "kind": self.tool.kind,
            "title": clipped(self.title or self.tool.title),
            "arguments": pack(dump(self.arguments)),
        }


class Progress(NamedTuple):
    number: int
    state: StepState
    attempts: int
    lapsed: bool


def add(store: Store, run_id: str, steps: Sequence[NewStep], state: StepState) -> bool:
    """False if the run has ended or is out of time."""
    rows = [step.row for step in steps]
    return bool(store.journal.write(_ADD, run=run_id, steps=rows, state=state).rows)


def claim(store: Store, run_id: str, number: int) -> Step | None:
    """Take a what-if that is queued, or whose worker was lost."""
    lease_ms = store.config.lease_seconds * 1000
    row = store.journal.write(_CLAIM, run=run_id, number=number, lease_ms=lease_ms).first
    return record(row["step"]) if row else None


def renew(store: Store, run_id: str, number: int) -> bool:
    lease_ms = store.config.lease_seconds * 1000
    return bool(store.journal.write(_RENEW, run=run_id, number=number, lease_ms=lease_ms).rows)


def finish(store: Store, run_id: str, number: int, answer: Answer[Any]) -> None:
    ending = {"answer": pack(dump(answer)), "reason": None, "revision": answer.revision}
    store.journal.write(_END, run=run_id, number=number, state="finished", **ending)


def fail(store: Store, run_id: str, number: int, reason: str) -> None:
    ending = {"answer": None, "reason": clipped(reason), "revision": None}
    store.journal.write(_END, run=run_id, number=number, state="failed", **ending)


def read(
    store: Store, run_id: str, after: int = 0, exclude: Collection[int] = (), *, brief: bool = False
) -> list[Step]:
    return [record(step, brief=brief) for step in stored(store, run_id, after, exclude)]


def find(store: Store, run_id: str, number: int) -> Step | None:
    row = store.journal.read(_FIND, run=run_id, number=number).first
    return record(row["step"]) if row else None


def stored(store: Store, run_id: str, after: int = 0, exclude: Collection[int] = ()) -> list[Row]:
    found = store.journal.read(_READ, run=run_id, after=after, exclude=list(exclude))
    return [row["step"] for row in found.rows]


def progress(store: Store, run_id: str, after: int) -> list[Progress]:
    return [Progress(**row) for row in store.journal.read(_PROGRESS, run=run_id, after=after).rows]


def record(step: Row, *, brief: bool = False) -> Step:
    """With `brief`, its queries have no text and no parameters, which are most of its size."""
    unpacked = {name: unpack(step.get(name)) for name in ("arguments", "answer")}
    for query in unpacked["answer"]["queries"] if brief and unpacked["answer"] else ():
        query |= {"cypher": "", "parameters": {}}
    return Step.model_validate(step | unpacked)
