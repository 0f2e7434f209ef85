"""From a bundle's runs to the journal, and out of it again when a sandbox hibernates.

Each move carries a turn, which rises. The journal ignores a move older than its latest, so a
process that was paused in mid-move can't undo what others have done since.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from forkyard.graph.statement import Row, Statement
from forkyard.runs.bundles import texts
from forkyard.runs.bundles.capture import PACKED
from forkyard.runs.bundles.format import BundledRun
from forkyard.sandbox.packing import pack
from forkyard.sandbox.store import Store

_IN_TURN = """\
MERGE (book:Book {sandbox: $sandbox}) ON CREATE SET book.turn = 0
WITH book WHERE book.turn <= $turn
SET book.turn = $turn
WITH book
"""
_PUT_BACK = Statement(
    "bundles.put_back",
    _IN_TURN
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
_TAKE_OUT = Statement(
    "bundles.take_out",
    _IN_TURN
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
    return RunRows(
        _stored(_plain(run, "steps", "decisions"), id=run_id, sandbox=sandbox_id),
        [_stored(step, run=run_id) for step in steps],
        [_stored(_plain(each), run=run_id, sandbox=sandbox_id) for each in run.decisions],
    )


def put_back(store: Store, sandbox_id: str, naps: int, runs: Sequence[RunRows]) -> None:
    for rows in runs:
        store.journal.write(_PUT_BACK, sandbox=sandbox_id, turn=naps * 2, **rows._asdict())


def take_out(store: Store, sandbox_id: str, naps: int, runs: Sequence[BundledRun]) -> None:
    listed = [
        {"id": sandbox_id + run.id, "decisions": [[each.id, each.state] for each in run.decisions]}
        for run in runs
    ]
    if listed:
        store.journal.write(_TAKE_OUT, sandbox=sandbox_id, turn=naps * 2 - 1, runs=listed)


def _plain(part: BaseModel, *left_out: str) -> Row:
    return part.model_dump(mode="json", exclude=set(left_out))


def _stored(fields: Row, **placed: str) -> Row:
    given = {name: value for name, value in fields.items() if value is not None}
    return {
        name: pack(value) if name in PACKED else value for name, value in given.items()
    } | placed
