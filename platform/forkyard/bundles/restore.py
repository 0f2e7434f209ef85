"""Moves a bundle's runs into the journal, and out again when its sandbox hibernates.

Each move has a rising number, which the journal stores as `Book.turn`. It ignores a move older than
its latest, so a process that was paused mid-move can't undo what others have done since.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from forkyard.bundles import texts
from forkyard.bundles.capture import PACKED
from forkyard.bundles.format import Bundle, BundledRun
from forkyard.graph.statement import Row, Statement
from forkyard.sandboxes import usage
from forkyard.storage.packing import pack
from forkyard.storage.store import Store
from forkyard.worlds import log

_UNLESS_OVERTAKEN = """\
MERGE (book:Book {sandbox: $sandbox}) ON CREATE SET book.turn = 0
WITH book WHERE book.turn <= $move
SET book.turn = $move
WITH book
"""
_ADD_RUNS = Statement(
    "bundles.put_back",
    _UNLESS_OVERTAKEN
    + """\
CALL {
  UNWIND $decisions AS decision
  MERGE (d:Decision {run: $run.id, id: decision.id}) ON CREATE SET d += decision
}
OPTIONAL MATCH (present:Run {id: $run.id})
WITH present WHERE present IS NULL
CREATE (r:Run) SET r += $run
FOREACH (step IN $steps | CREATE (s:Step) SET s += step)""",
)
# A decision that has changed since the bundle was made stays, and waking leaves it as it is.
_REMOVE_RUNS = Statement(
    "bundles.take_out",
    _UNLESS_OVERTAKEN
    + """\
UNWIND $runs AS run
CALL {
  WITH run MATCH (n:Step {run: run.id}) RETURN n
  UNION ALL WITH run MATCH (n:Run {id: run.id}) RETURN n
  UNION ALL WITH run MATCH (n:Decision {run: run.id})
    WHERE [n.id, n.state] IN run.decisions RETURN n
}
DELETE n""",
)
_OTHER_LAST_MOVE = Statement(
    "bundles.other_turn",
    """
    UNWIND $moves AS move
    WITH move[0] AS id, move[1] AS expected
    OPTIONAL MATCH (book:Book {sandbox: id})
    WITH id, expected, book WHERE coalesce(book.turn, 0) <> expected
    RETURN id
    """,
)


class RunRows(NamedTuple):
    """A run as the journal would hold it."""

    run: Row
    steps: list[Row]
    decisions: list[Row]


def rows_of(store: Store, sandbox_id: str, run: BundledRun) -> RunRows:
    run_id = sandbox_id + run.id
    answers = [step.answer for step in run.steps if step.answer]
    known = texts.recall(store, (query.text for answer in answers for query in answer.queries))
    steps = [step.model_dump(mode="json") for step in run.steps]
    for step in steps:
        for query in step["answer"]["queries"] if step["answer"] else ():
            query["cypher"] = known.get(query.pop("text"), texts.UNKNOWN)
    rows = RunRows(
        _stored(_plain(run, "steps", "decisions"), id=run_id, sandbox=sandbox_id),
        [_stored(step, run=run_id) for step in steps],
        [_stored(_plain(each), run=run_id, sandbox=sandbox_id) for each in run.decisions],
    )
    rows.run["bytes"] = usage.bytes_of(rows.run, *rows.steps, *rows.decisions)
    return rows


def size_of(bundle: Bundle, runs: Sequence[RunRows]) -> int:
    """What its log and these runs take in the engine."""
    parameters = sum(len(log.stored_form(event.parameters)) for event in bundle.events)
    return usage.log_bytes(len(bundle.events), parameters) + sum(int(r.run["bytes"]) for r in runs)


def add_runs(
    store: Store, sandbox_id: str, hibernation_count: int, runs: Sequence[RunRows]
) -> None:
    for rows in runs:
        store.journal.write(
            _ADD_RUNS, sandbox=sandbox_id, move=hibernation_count * 2, **rows._asdict()
        )


def remove_runs(
    store: Store, sandbox_id: str, hibernation_count: int, runs: Sequence[BundledRun]
) -> None:
    listed = [
        {"id": sandbox_id + run.id, "decisions": [[each.id, each.state] for each in run.decisions]}
        for run in runs
    ]
    store.journal.write(
        _REMOVE_RUNS, sandbox=sandbox_id, move=hibernation_count * 2 - 1, runs=listed
    )


def with_leftover_runs(store: Store, hibernation_counts: Mapping[str, int]) -> list[str]:
    """Those of these hibernating sandboxes whose runs may still be in the journal."""
    moves = [[sandbox_id, count * 2 - 1] for sandbox_id, count in hibernation_counts.items()]
    return [row["id"] for row in store.journal.read(_OTHER_LAST_MOVE, moves=moves).rows]


def _plain(part: BaseModel, *left_out: str) -> Row:
    return part.model_dump(mode="json", exclude=set(left_out))


def _stored(fields: Row, **placed: str) -> Row:
    given = {name: value for name, value in fields.items() if value is not None}
    return {
        name: pack(value) if name in PACKED else value for name, value in given.items()
    } | placed
