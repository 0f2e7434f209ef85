"""Identifying a report, and writing it."""

import hashlib
import json

from forkyard.kit import World
from scenarios.rescue.analysis.state import ExerciseState
from scenarios.rescue.models.answers import Verdict
from scenarios.rescue.models.changes import Reporting
from scenarios.rescue.models.requests import Report
from scenarios.rescue.queries.reports import REPORT, VERDICT

_IDENTIFYING = "team", "message", "worksite", "status", "live", "place", "seen"


def with_id(report: Report) -> Reporting:
    """The id is a hash of the content, so a device that reuses a message id loses nothing."""
    said = json.dumps([getattr(report, name) for name in _IDENTIFYING])
    return Reporting(**dict(report), id=hashlib.sha256(said.encode()).hexdigest()[:20])


def resolve_names(state: ExerciseState, report: Report) -> Reporting:
    ids = {"team": state.team_id(report.team), "worksite": state.worksite_id(report.worksite)}
    return with_id(report.model_copy(update=ids))


def send(world: World, report: Reporting) -> Verdict:
    written = world.write(REPORT, report)
    result = written or world.read(VERDICT, id=report.id)[0]
    fenced, changes = result.get("fence") is not None, report.status is not None
    return Verdict(
        **report.model_dump(include={"id", "message", "team", "worksite"}),
        resend=written is None,
        applied=changes and not fenced,
        rejected=changes and fenced,
        **result,
    )
