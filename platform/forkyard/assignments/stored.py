"""Assignments, in their class's results graph."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from forkyard.assignments.spec import AssignmentSpec, TaskSpec
from forkyard.classes import results
from forkyard.classes.classes import NoSuchClass
from forkyard.errors import Conflict, NotFound
from forkyard.graph.indexes import Index, ensure_indexes
from forkyard.graph.statement import Statement
from forkyard.kit.models import dump
from forkyard.sandboxes.rewinder import Start
from forkyard.storage.packing import pack, unpack
from forkyard.storage.store import Store, milliseconds
from forkyard.worlds.log import Entry

MAX_PER_CLASS = 100

_INDEXES = [
    *(Index("Submission", key) for key in ("id", "seat", "assignment")),
    Index("Snapshot", "seat"),
    Index("Ruling", "seat"),
]
_SAVE = Statement(
    "assignments.save",
    """
    MATCH (:Results)
    OPTIONAL MATCH (a:Assignment)
    WITH count(*) AS found, count(a) AS made, [a IN collect(a) WHERE a.id = $id][0] AS own
    WHERE found > 0
    WITH made, coalesce(own.version, 0) AS version
    WITH version, version = $after AND (version > 0 OR made < $most) AS saved
    FOREACH (_ IN CASE WHEN saved THEN [1] ELSE [] END |
      MERGE (a:Assignment {id: $id}) ON CREATE SET a.created_at = timestamp(), a.place = $place
      SET a.version = $after + 1, a.content = $content)
    RETURN saved, version
    """,
)
_READ = Statement(
    "assignments.read",
    """
    MATCH (a:Assignment) WHERE coalesce($id, a.id) = a.id
    RETURN a.content AS content, a.version AS version ORDER BY a.created_at, a.place
    """,
)
_REMOVE = Statement(
    "assignments.remove",
    """
    CALL {
      MATCH (n:Assignment {id: $id}) RETURN n
      UNION ALL MATCH (n:Submission {assignment: $id}) RETURN n
      UNION ALL MATCH (n:Ruling {assignment: $id}) RETURN n
    }
    DELETE n
    WITH count(*) AS deleted
    MATCH (k:Snapshot) OPTIONAL MATCH (s:Submission {seat: k.seat})
    WITH k, collect(s.snapshot) AS used WHERE NOT k.hash IN used
    DELETE k
    """,
)
_REPORT = Statement("assignments.report", "MATCH (a:Assignment {id: $id}) SET a += $regrade")
_REPORTED = Statement(
    "assignments.reported", "MATCH (a:Assignment {id: $id}) RETURN a.job AS job, a.report AS report"
)


class NoSuchAssignment(NotFound):
    code = "unknown_assignment"
    detail = "There is no such assignment."


class StartingPoint(BaseModel, frozen=True):
    entries: list[Entry]
    digest: str
    summary: str

    @property
    def start(self) -> Start:
        return Start(self.entries, self.digest)


class Assignment(BaseModel, frozen=True):
    format: int = 1
    id: str
    classroom: str
    template: str
    spec: AssignmentSpec
    """Its times have offsets, and its tasks have ids."""
    start: StartingPoint | None = None
    variants: dict[str, list[dict[str, Any]]] = {}
    """By task, the rows that its seats draw from."""
    warnings: list[str] = []
    request: str = ""
    """A hash of the request that last saved it."""
    version: int = 0

    def task(self, task_id: str) -> TaskSpec:
        for task in self.spec.tasks:
            if task.id == task_id:
                return task
        raise NotFound("This assignment has no such task.", code="unknown_task")

    @property
    def points(self) -> int:
        return sum(task.points for task in self.spec.tasks)

    def is_open(self, now: int) -> bool:
        return self.spec.published and (at(self.spec.opens_at) or 0) <= now


def at(when: datetime | None) -> int | None:
    return milliseconds(when) if when else None


def save(store: Store, assignment: Assignment, place: int = 0) -> Assignment:
    """Store it in place of the version that it has."""
    graph, after = results.graph_of(store, assignment.classroom), assignment.version
    content = pack(assignment.model_dump(mode="json", by_alias=True))
    sent = {"id": assignment.id, "content": content, "place": place, "most": MAX_PER_CLASS}
    if (row := graph.write(_SAVE, after=after, **sent).first) is None:
        results.erase(store, assignment.classroom)
        raise NoSuchClass
    ensure_indexes(graph, _INDEXES)
    if row["saved"]:
        return assignment.model_copy(update={"version": after + 1})
    if not (row["version"] or after):
        detail = f"A class has at most {MAX_PER_CLASS} assignments. Delete one first."
        raise Conflict(detail, code="too_many_assignments")
    if (present := get(store, assignment.classroom, assignment.id)).request != assignment.request:
        raise changed_meanwhile()
    return present


def changed_meanwhile() -> Conflict:
    detail = "Someone has saved this assignment since you opened it."
    return Conflict(detail, code="assignment_changed")


def of_class(store: Store, class_id: str, only: str | None = None) -> list[Assignment]:
    """Oldest first."""
    rows = results.graph_of(store, class_id).read(_READ, id=only).rows
    return [Assignment(**unpack(row["content"]) | {"version": row["version"]}) for row in rows]


def get(store: Store, class_id: str, assignment_id: str) -> Assignment:
    for found in of_class(store, class_id, assignment_id):
        return found
    raise NoSuchAssignment


def remove(store: Store, class_id: str, assignment_id: str) -> None:
    results.graph_of(store, class_id).write(_REMOVE, id=assignment_id)


def note_regrade(
    store: Store, assignment: Assignment, job_id: str, report: BaseModel | None = None
) -> None:
    regrade = {"job": job_id} | ({"report": pack(dump(report))} if report else {})
    results.graph_of(store, assignment.classroom).write(_REPORT, id=assignment.id, regrade=regrade)


def latest_regrade(store: Store, assignment: Assignment) -> tuple[str | None, Any]:
    """The id of the latest job, and the report of the latest that ended."""
    row = results.graph_of(store, assignment.classroom).read(_REPORTED, id=assignment.id).first
    return (row["job"], unpack(row["report"])) if row else (None, None)
