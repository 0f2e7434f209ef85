"""A whole seeded day through the real statements, beside the reference model."""

from collections.abc import Iterator
from typing import Any

from forkyard.kit import Compared, Fork, Reader, Row, Trial, Write
from scenarios.rescue.analysis.scene import Scene
from scenarios.rescue.analysis.sending import identified
from scenarios.rescue.models.answers import Standing
from scenarios.rescue.models.requests import Report
from scenarios.rescue.oracle.days import Day, Move
from scenarios.rescue.queries.clock import RADIO, TICK
from scenarios.rescue.queries.decisions import KEEP, REASSIGN, SETTLE
from scenarios.rescue.queries.leases import CLAIM, RELEASE, RENEW
from scenarios.rescue.queries.reports import REPORT

_USED: list[Write[Any]] = [TICK, RADIO, CLAIM, RENEW, RELEASE, REASSIGN, KEEP, SETTLE, REPORT]
WRITES = {write.name: write for write in _USED}


def cast_of(world: Reader) -> tuple[dict[str, str], dict[str, str]]:
    """Each worksite's triage, and each team's base."""
    scene = Scene(world)
    triage = {each.id: each.triage for each in scene.worksites.values()}
    return triage, {each.id: each.base for each in scene.teams.values()}


def whole_day(template: Reader, seed: str) -> Trial:
    day = Day(*cast_of(template), seed)
    with template.fork() as fork:
        figures = list(_decisions(fork, day))
        standing = Standing.of(Scene(fork).board).model_dump()
    figures += [
        _compared(name, standing[name], each) for name, each in day.model.standing().items()
    ]
    return Trial(f"Day {seed}", figures)


def make(fork: Fork, move: Move) -> Row | None:
    """The write's result, in the model's form."""
    write = WRITES[move.statement]
    sent = identified(Report(**move.sent)) if write is REPORT else write.parameters(**move.sent)
    if (result := fork.write(write, sent)) is None:
        return None
    return {k: sorted(v) if isinstance(v, list) else v for k, v in result.items() if v is not None}


def _decisions(fork: Fork, day: Day) -> Iterator[Compared]:
    for number, move in enumerate(day.moves, 1):
        yield _compared(f"{number}: {move.statement}", make(fork, move), move.result)


def _compared(name: str, graph: Any, oracle: Any) -> Compared:
    return Compared(figure=name, graph=graph, oracle=oracle, agrees=graph == oracle)
