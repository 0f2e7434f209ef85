"""Attempts at assignments, and what staff have ruled, in the class's results graph.

An attempt is stored as it arrives, with the log of its sandbox, and is marked from that. So it can
be marked again, and opened, whatever has become of the sandbox. A team's has a node for each seat.
"""

import json
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Json, TypeAdapter

from forkyard.assignments.stored import NoSuchAssignment
from forkyard.classes import results
from forkyard.classes.seats import Seat
from forkyard.errors import Conflict, NotFound, OverQuota
from forkyard.graph.statement import Row, Statement
from forkyard.storage.packing import pack, unpack
from forkyard.storage.store import Store, hashed
from forkyard.worlds.log import Entry

State = Literal["waiting", "marked", "for_staff", "faulty"]

MAX_BYTES_PER_SEAT = 4 * 2**20

_ENTRIES = TypeAdapter(list[Entry])
_ADD = Statement(
    "submissions.add",
    """
    MATCH (:Assignment {id: $new.assignment})
    UNWIND $own AS seat OPTIONAL MATCH (s:Submission {seat: seat})
    WITH count(*) AS found, collect(s) AS made, sum(s.bytes) AS bytes WHERE found > 0
    OPTIONAL MATCH (k:Snapshot {seat: $own[0]})
    WITH made, bytes + sum(size(k.events)) AS bytes, $new.snapshot IN collect(k.hash) AS known
    OPTIONAL MATCH (t:Submission {assignment: $new.assignment})
    WHERE t.team = $new.team AND t.task = $new.task
    WITH made, bytes, known, count(DISTINCT t.id) AS by_team
    WITH by_team, [s IN made WHERE s.id = $new.id][0] AS repeated, size(made) AS in_all,
         bytes + $new.bytes + CASE WHEN known THEN 0 ELSE size($events) END AS bytes,
         size([s IN made WHERE s.assignment = $new.assignment AND s.task = $new.task]) AS at_task
    WITH repeated, CASE WHEN repeated IS NOT NULL THEN 'repeated' WHEN NOT $is_open THEN 'closed'
      WHEN at_task >= $limit OR by_team >= $limit THEN 'limit' WHEN in_all >= $most THEN 'most'
      WHEN bytes > $most_bytes THEN 'bytes' ELSE 'added' END AS verdict
    FOREACH (seat IN CASE WHEN verdict = 'added' THEN $seats ELSE [] END |
      CREATE (s:Submission {seat: seat}) SET s += $new
      MERGE (k:Snapshot {seat: seat, hash: $new.snapshot}) ON CREATE SET k.events = $events)
    RETURN verdict
    """,
)
_RETURNED = " RETURN properties(s) AS submission ORDER BY s.arrived_at, s.id"
_WITH_ID = Statement("submissions.with_id", "MATCH (s:Submission {id: $id})" + _RETURNED)
_OF_SEAT = Statement(
    "submissions.of_seat", "UNWIND $ids AS id MATCH (s:Submission {seat: id})" + _RETURNED
)
_OF_ASSIGNMENT = Statement(
    "submissions.of_assignment", "MATCH (s:Submission {assignment: $id})" + _RETURNED
)
_USED_BY_TEAM = Statement(
    "submissions.used_by_team",
    """
    MATCH (s:Submission {assignment: $id}) WHERE s.team = $team
    RETURN s.task AS task, count(DISTINCT s.id) AS used
    """,
)
_SINCE = Statement(
    "submissions.since",
    """
    MATCH (s:Submission) WHERE s.arrived_at > $since AND s.share IS NOT NULL
    RETURN s.seat AS seat, s.assignment AS assignment, s.task AS task, s.share AS share,
           s.arrived_at AS at
    ORDER BY at
    """,
)
_MARK = Statement("submissions.mark", "MATCH (s:Submission {id: $id}) SET s += $mark")
_LOG = Statement(
    "submissions.log",
    "MATCH (k:Snapshot {seat: $seat}) WITH k WHERE k.hash = $hash RETURN k.events AS events",
)
_RULE = Statement(
    "submissions.rule",
    """
    MATCH (:Assignment {id: $new.assignment})
    OPTIONAL MATCH (r:Ruling {seat: $new.seat})
    WITH count(*) AS found, count(r) AS made, collect(r.key) AS keys WHERE found > 0
    FOREACH (_ IN CASE WHEN $new.key IN keys THEN [] ELSE [1] END |
      CREATE (r:Ruling {at: timestamp(), number: made}) SET r += $new)
    """,
)
_RULINGS = Statement(
    "submissions.rulings",
    """
    MATCH (r:Ruling) WHERE coalesce($id, r.assignment) = r.assignment
      AND coalesce(r.seat IN $seats, true)
    RETURN properties(r) AS ruling ORDER BY r.at, r.number
    """,
)


class Submission(BaseModel, frozen=True):
    id: str
    seat: str
    made_by: str
    """The seat that sent it, which is a teammate's for the others of a team."""
    assignment: str
    task: str
    arrived_at: int
    request: str
    response: Json[dict[str, Any]]
    variant: Json[dict[str, Any]]
    snapshot: str
    revision: int
    state: State = "waiting"
    share: float | None = None
    """Of the task's points, before any penalty."""
    reasons: list[str] = []
    marking: str | None = None
    """The task's, when it was marked."""
    fault: str | None = None
    """Why it couldn't be marked. It may quote the solution, so it is for staff alone."""
    marked_by: str | None = None


class Ruling(BaseModel, frozen=True):
    """An extension, or with a `task`, a score. None is ever changed: the latest stands."""

    seat: str
    covers: list[str]
    """The seat, with those that had been merged into it by then."""
    assignment: str
    task: str | None = None
    score: float | None = None
    due_at: int | None = None
    closes_at: int | None = None
    more_attempts: int = 0
    comment: str = ""
    by: str
    """An account's id."""
    key: str
    at: int = 0


def add(
    store: Store,
    seat: Seat,
    credited: Sequence[str],
    new: dict[str, Any],
    entries: Sequence[Entry],
    *,
    limit: int | None,
    is_open: bool,
) -> Submission:
    """Store an attempt, or give the one that was stored under its id."""
    events = pack(_ENTRIES.dump_python(list(entries), mode="json", by_alias=True))
    texts = {name: json.dumps(new[name]) for name in ("response", "variant")}
    fields = new | texts | {"made_by": seat.id, "snapshot": hashed(events), "state": "waiting"}
    most = store.config.attempts_per_seat
    row = (
        results.graph_of(store, seat.classroom)
        .write(
            _ADD,
            new=fields | {"bytes": sum(map(len, texts.values()))},
            own=seat.ids,
            seats=list(credited),
            events=events,
            is_open=is_open,
            limit=limit or most,
            most=most,
            most_bytes=MAX_BYTES_PER_SEAT,
        )
        .first
    )
    if row is None:
        raise NoSuchAssignment
    if row["verdict"] == "closed":
        raise Conflict("This assignment has closed.", code="assignment_closed")
    if row["verdict"] in ("limit", "most"):
        where = "at this task" if row["verdict"] == "limit" else "that a seat may make"
        raise Conflict(f"You have used all the attempts {where}.", code="too_many_attempts")
    if row["verdict"] == "bytes":
        raise OverQuota(
            f"A seat's attempts may take {MAX_BYTES_PER_SEAT // 2**20} MiB with their logs. "
            "Reset your sandbox, and make only the changes that the task needs.",
            code="storage_quota",
        )
    return next(each for each in with_id(store, seat.classroom, new["id"]) if each.seat in seat.ids)


def with_id(store: Store, class_id: str, submission_id: str) -> list[Submission]:
    if found := _read(store, class_id, _WITH_ID, id=submission_id):
        return found
    raise NotFound("There is no such attempt.", code="unknown_attempt")


def of_seat(store: Store, seat: Seat) -> list[Submission]:
    return _read(store, seat.classroom, _OF_SEAT, ids=seat.ids)


def of_assignment(store: Store, class_id: str, assignment_id: str) -> list[Submission]:
    return _read(store, class_id, _OF_ASSIGNMENT, id=assignment_id)


def used_by_team(store: Store, class_id: str, assignment_id: str, team: str) -> dict[str, int]:
    """Its attempts at each task, whoever was in it then."""
    found = results.graph_of(store, class_id).read(_USED_BY_TEAM, id=assignment_id, team=team)
    return {row["task"]: row["used"] for row in found.rows}


def marked_since(store: Store, class_id: str, since: int) -> list[Row]:
    return results.graph_of(store, class_id).read(_SINCE, since=since).rows


def mark(store: Store, class_id: str, submission: Submission, **verdict: Any) -> Submission:
    results.graph_of(store, class_id).write(_MARK, id=submission.id, mark=verdict)
    return submission.model_copy(update=verdict)


def log_of(store: Store, class_id: str, submission: Submission) -> list[Entry]:
    graph = results.graph_of(store, class_id)
    if (row := graph.read(_LOG, seat=submission.seat, hash=submission.snapshot).first) is None:
        raise NotFound("This attempt has been removed.", code="unknown_attempt")
    return _ENTRIES.validate_python(unpack(row["events"]))


def rule(store: Store, class_id: str, ruling: Ruling) -> None:
    new = ruling.model_dump(exclude={"at"}, exclude_none=True)
    results.graph_of(store, class_id).write(_RULE, new=new)


def rulings(
    store: Store, class_id: str, assignment_id: str | None = None, seat: Seat | None = None
) -> list[Ruling]:
    """Oldest first."""
    found = results.graph_of(store, class_id).read(
        _RULINGS, id=assignment_id, seats=seat.ids if seat else None
    )
    return [Ruling(**row["ruling"]) for row in found.rows]


def _read(store: Store, class_id: str, statement: Statement, **sent: Any) -> list[Submission]:
    rows = results.graph_of(store, class_id).read(statement, **sent).rows
    return [Submission(**row["submission"]) for row in rows]
