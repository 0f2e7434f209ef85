"""A class's results graph. Scores are kept apart from sandboxes, so they outlive them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from forkyard.classes.classes import NoSuchClass
from forkyard.classes.seats import Seat
from forkyard.errors import Conflict
from forkyard.graph.indexes import Index, ensure_indexes
from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement
from forkyard.kit.exercises import Grade
from forkyard.runs.records import clipped
from forkyard.storage.store import Store

FORMAT_VERSION = 1

_START = Statement("results.start", "MERGE (r:Results) ON CREATE SET r.format = $format")
_SIZE = Statement("results.size", "MATCH (n) RETURN count(n) AS nodes, count(n.share) AS marked")
_RECORD = Statement(
    "results.record",
    """
    MATCH (:Results)
    OPTIONAL MATCH (earlier:Attempt {seat: $new.seat})
    WITH count(earlier) AS made, $new.key IN collect(earlier.key) AS repeated, count(*) AS found,
         [a IN collect(earlier) WHERE a.task = $new.task AND a.reason IS NOT NULL] AS outdated
    WHERE found > 0
    FOREACH (_ IN CASE WHEN repeated OR made >= $most THEN [] ELSE [1] END |
      FOREACH (old IN outdated | SET old.reason = null)
      CREATE (a:Attempt {number: made + 1, at: timestamp()}) SET a += $new)
    RETURN repeated OR made < $most AS kept
    """,
)
# An attempt stays under the seat that made it, so merging seats writes nothing here.
_SCORE = """
    WITH a, coalesce($merged_into[a.seat], a.seat) AS seat ORDER BY a.at, a.number
    WITH seat, a.task AS task, max(a.score) AS best, collect(a) AS attempts
    WITH seat, task, best, attempts,
         [n IN range(0, size(attempts) - 1) WHERE attempts[n].score = best][0] AS gain
    RETURN seat, task, best, size(attempts) AS attempts, attempts[-1].reason AS reason,
           size(attempts) - CASE best WHEN 0 THEN 0 ELSE gain + 1 END AS fruitless,
           CASE best WHEN 0 THEN 0 ELSE attempts[gain].at END AS gained_at
"""
_OF_SEAT = "UNWIND $ids AS id MATCH (a:Attempt {seat: id})"
_SCORES = Statement("results.scores", "MATCH (a:Attempt)" + _SCORE)
_SCORES_OF_SEAT = Statement("results.scores_of_seat", _OF_SEAT + _SCORE)
_ATTEMPTS = Statement(
    "results.attempts",
    _OF_SEAT
    + """
    RETURN a.task AS task, a.score AS score, a.revision AS revision, a.at AS at
    ORDER BY a.at, a.number
    """,
)
# Its attempts at assignments go too, and all else that has its id.
_FORGET = Statement("results.forget", "MATCH (n) WHERE n.seat IN $ids DELETE n")


@dataclass(frozen=True)
class Score:
    """One seat's attempts at one task."""

    best: int = 0
    attempts: int = 0
    reason: str | None = None
    """Why the latest attempt fell short."""
    fruitless: int = 0
    """Attempts since the score last rose."""
    gained_at: int = 0


def task_id(scenario: str, dataset: str, exercise: str) -> str:
    return f"{scenario}/{dataset}/{exercise}"


def start(store: Store, class_id: str) -> None:
    graph = graph_of(store, class_id)
    graph.write(_START, format=FORMAT_VERSION)
    ensure_indexes(graph, [Index("Attempt", "seat")])


def record(store: Store, class_id: str, seat_id: str, task: str, grade: Grade, key: str) -> None:
    """Store an attempt, unless its `key` is a repeat. Only the latest keeps its reason."""
    new = {
        "seat": seat_id,
        "task": task,
        "score": grade.score,
        "revision": grade.revision,
        "reason": clipped(" ".join(grade.reasons)) or None,
        "key": key,
    }
    most = store.config.attempts_per_seat
    row = graph_of(store, class_id).write(_RECORD, new=new, most=most).first
    if row is None:
        # The write has revived the graph of a class that was deleted meanwhile.
        erase(store, class_id)
        raise NoSuchClass
    if not row["kept"]:
        raise Conflict(f"This seat has made its {most:,} attempts.", code="too_many_attempts")


def scores(store: Store, class_id: str, seats: Collection[Seat]) -> dict[str, dict[str, Score]]:
    """A class's scores, by seat and then by task. An untried task gives an empty score."""
    return _table(graph_of(store, class_id).read(_SCORES, merged_into=_merged_into(seats)).rows)


def scores_of(store: Store, seat: Seat) -> dict[str, Score]:
    """One seat's scores, by task."""
    graph = graph_of(store, seat.classroom)
    found = graph.read(_SCORES_OF_SEAT, ids=seat.ids, merged_into=_merged_into([seat]))
    return _table(found.rows)[seat.id]


def attempts(store: Store, seat: Seat) -> list[Row]:
    return graph_of(store, seat.classroom).read(_ATTEMPTS, ids=seat.ids).rows


def forget(store: Store, seat: Seat) -> None:
    graph_of(store, seat.classroom).write(_FORGET, ids=seat.ids)


def size(store: Store, class_id: str) -> tuple[int, ...]:
    """Counts that change with every attempt, and when one is first marked."""
    return tuple(graph_of(store, class_id).read(_SIZE).rows[0].values())


def erase(store: Store, class_id: str) -> None:
    graph_of(store, class_id).delete()


def _merged_into(seats: Collection[Seat]) -> dict[str, str]:
    return {merged: seat.id for seat in seats for merged in seat.merged}


def _table(rows: list[Row]) -> dict[str, dict[str, Score]]:
    table: dict[str, dict[str, Score]] = defaultdict(lambda: defaultdict(Score))
    for row in rows:
        seat, task = row.pop("seat"), row.pop("task")
        table[seat][task] = Score(**row)
    return table


def graph_of(store: Store, class_id: str) -> Graph:
    return store.namer.fixed(f"results:{class_id}")
