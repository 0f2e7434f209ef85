"""A whole seeded day through the real statements, beside the reference model."""

from typing import Any

from forkyard.kit import Compared, Fork, Reader, Row, Trial, Write
from scenarios.rescue.analysis.reports import with_id
from scenarios.rescue.analysis.state import ExerciseState
from scenarios.rescue.models.answers import Standing
from scenarios.rescue.models.requests import Report
from scenarios.rescue.oracle.days import Day, Move
from scenarios.rescue.queries.clock import RADIO, TICK
from scenarios.rescue.queries.decisions import KEEP, REASSIGN, SETTLE
from scenarios.rescue.queries.leases import CLAIM, RELEASE, RENEW
from scenarios.rescue.queries.reports import REPORT

_USED: list[Write[Any]] = [TICK, RADIO, CLAIM, RENEW, RELEASE, REASSIGN, KEEP, SETTLE, REPORT]
WRITES = {write.name: write for write in _USED}


def triage_and_bases(world: Reader) -> tuple[dict[str, str], dict[str, str]]:
    state = ExerciseState(world)
    triage = {each.id: each.triage for each in state.worksites.values()}
    return triage, {each.id: each.base for each in state.teams.values()}


def whole_day(template: Reader, seed: str) -> Trial:
    day = Day(*triage_and_bases(template), seed)
    with template.fork() as fork:
        results = [
            (f"{number}: {move.statement}", apply_move(fork, move), move.result)
            for number, move in enumerate(day.moves, 1)
        ]
        standing = Standing.of(ExerciseState(fork).board).model_dump()
    results += [(name, standing[name], each) for name, each in day.model.standing().items()]
    figures = [
        Compared(figure=name, graph=graph, oracle=oracle, agrees=graph == oracle)
        for name, graph, oracle in results
    ]
    return Trial(f"Day {seed}", figures)


def apply_move(fork: Fork, move: Move) -> Row | None:
    """Make the move's write, and return its result in the model's form."""
    write = WRITES[move.statement]
    sent = with_id(Report(**move.sent)) if write is REPORT else write.parameters(**move.sent)
    if (result := fork.write(write, sent)) is None:
        return None
    return {k: sorted(v) if isinstance(v, list) else v for k, v in result.items() if v is not None}
