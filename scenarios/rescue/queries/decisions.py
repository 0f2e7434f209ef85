"""Writes that only an approval commits. Each goes stale when its own subject changes."""

from forkyard.kit import Statement, Write
from scenarios.rescue.models.changes import Keeping, Reassigning, Settling, SettlingWithCount
from scenarios.rescue.queries.fragments import EARLIER, granting, valid_lease

_SITE = """
    MATCH (x:Exercise {id: 1})
    WITH seq, x, x.minute AS minute WHERE NOT x.ended
    MATCH (w:Worksite {id: $worksite})
    WITH seq, x, minute, w"""
_PENDING = f"""{_SITE}
    MATCH (w)<-[:OF]-(q:Reassignment {{id: $reassignment, state: 'PENDING'}})
    WITH seq, x, minute, w, q"""
_RELIEVED = f"""{_PENDING}
    MATCH (relief:Team {{id: $relief}})
    WITH seq, x, minute, w, q, relief, {valid_lease("relief")} AS own
    WHERE own IS NULL AND relief.welfare = 'green' AND relief.at = $origin"""
_OPEN = f"""{_SITE}
    MATCH (w)<-[:AT]-(alert:Alert {{id: $alert, state: 'OPEN', reports: $reports}})"""
# Word of survivors can be settled after the exercise has ended, since it can still arrive.
_AS_SHOWN = """
    MATCH (x:Exercise {id: 1})
    WITH seq, x.minute AS minute
    MATCH (w:Worksite {id: $worksite})
    WITH seq, minute, w WHERE coalesce(w.live, -1) = coalesce($on_record, -1)
    MATCH (w)<-[:AT]-(alert:Alert {id: $alert, state: 'OPEN', reports: $reports})"""


def _holds(name: str, guard: str) -> Statement:
    return Statement(f"rescue.{name}_holds", f"    WITH 0 AS seq{guard}\n    RETURN w.id")


REASSIGN = Write(
    "rescue.reassign",
    Reassigning,
    f"""{_RELIEVED}
    WITH seq, x, minute, w, q, relief, {EARLIER} AS earlier\
{granting("relief", "'lead'", "x.lease_minutes", "true")}
    SET q.state = 'REASSIGNED', q.decided = minute, q.relief = $relief
    RETURN {{holder: $relief, lease: seq, epoch: w.epoch, fenced: q.team, minute: minute}} AS result
    """,
    says=lambda move, result: (
        f"Reassigned {move.worksite} from {result['fenced']} to {move.relief}"
    ),
    holds=_holds("reassign", _RELIEVED),
    for_approval=True,
)

KEEP = Write(
    "rescue.keep",
    Keeping,
    f"""{_PENDING}
    SET q.state = 'KEPT', q.decided = minute
    RETURN {{holder: q.team, minute: minute}} AS result
    """,
    says=lambda keep, result: f"Left {keep.worksite} with {result['holder']}",
    holds=_holds("keep", _PENDING),
    for_approval=True,
)

SETTLE_V1 = Write(
    "rescue.settle_alert",
    Settling,
    f"""{_OPEN}
    SET alert.state = CASE WHEN $reopen THEN 'RETRIAGED' ELSE 'DISMISSED' END,
        alert.decided = minute, alert.number = seq
    FOREACH (_ IN CASE WHEN $reopen THEN [1] ELSE [] END |
      SET w.triage = 'A', w.status = 'RESCUE', w.live = alert.live, w.fact = alert.word,
          w.set_by = null)
    RETURN {{live: alert.live, minute: minute}} AS result
    """,
    says=lambda settle, _: (
        f"Re-triaged {settle.worksite} as A, for rescue"
        if settle.reopen
        else f"Dismissed the alert at {settle.worksite}"
    ),
    holds=_holds("settle_alert", _OPEN),
    for_approval=True,
)

SETTLE = Write(
    "rescue.settle_alert",
    SettlingWithCount,
    f"""{_AS_SHOWN}
    SET alert.state = CASE WHEN $reopen THEN 'RETRIAGED' ELSE 'DISMISSED' END,
        alert.decided = minute, alert.number = seq
    FOREACH (_ IN CASE WHEN $reopen THEN [1] ELSE [] END |
      SET w.triage = 'A', w.status = 'RESCUE', w.set_by = null, w.live = $live,
          w.fact = CASE WHEN $live = alert.live THEN alert.word ELSE w.fact END,
          alert.chosen = $live)
    RETURN {{live: $live, minute: minute}} AS result
    """,
    version=2,
    says=lambda settle, _: (
        f"Re-triaged {settle.worksite} as A, for rescue, with {settle.live} alive"
        if settle.reopen
        else f"Dismissed the alert at {settle.worksite}"
    ),
    holds=_holds("settle_alert_as_shown", _AS_SHOWN),
    for_approval=True,
)
