"""The report statement, and the two write policies that it is compared with."""

from forkyard.kit import Row, Statement, Write
from forkyard.kit.wording import counted
from scenarios.rescue.models.changes import Reporting
from scenarios.rescue.models.requests import Report
from scenarios.rescue.models.wording import explained
from scenarios.rescue.queries.fragments import EXERCISE, HEARD, WAITING

FENCE = """
         CASE WHEN l IS NULL THEN 'UNKNOWN_LEASE'
              WHEN l.state <> 'ACTIVE' OR l.epoch <> w.epoch OR l.epoch <> coalesce($epoch, -1)
                THEN 'STALE_EPOCH'
              WHEN l.expires <= minute THEN 'LEASE_EXPIRED'
              WHEN l.role <> 'lead' THEN 'NOT_LEAD' END"""

_WRITER = """
    MATCH (t:Team {id: $team})
    WITH seq, minute, t
    MATCH (w:Worksite {id: $worksite})
    OPTIONAL MATCH (t)-[:HOLDS]->(l:Lease {id: $lease, worksite: $worksite})"""

_STORE = """
    CREATE (t)-[:REPORTED]->(o:Observation {
      id: $id, number: seq, message: $message, team: $team, worksite: $worksite, lease: $lease,
      epoch: $epoch, status: $status, live: $live, place: $place, fence: fence, arrived: minute,
      device_minute: $seen,
      seen: CASE WHEN $seen < minute THEN $seen ELSE minute END})-[:ABOUT]->(w)"""

_APPLY = """w.status = coalesce($status, w.status), w.live = coalesce($live, w.live),
          w.set_by = CASE WHEN $status IS NULL THEN w.set_by ELSE $team END"""


def say_report(report: Report, result: Row) -> str:
    alive = None if report.live is None else f"{counted(report.live, 'person', 'people')} alive"
    said = ", ".join(filter(None, [report.status, alive])) or "no change"
    fence = result.get("fence")
    fate = "Counted"
    if fence:
        fate = f"{'Refused' if report.status else 'Fenced'} ({explained(fence)}), kept"
    told = ", and raised with a person" * result["escalated"]
    return f"{report.team} on {report.worksite}: {said}. {fate}{told}."


REPORT = Write(
    "rescue.report",
    Reporting,
    f"""{EXERCISE}
    // A resend goes no further.
    OPTIONAL MATCH (stored:Observation {{id: $id}})
    WITH seq, minute, stored WHERE stored IS NULL{_WRITER}
    OPTIONAL MATCH (w)<-[:AT]-(alert:Alert {{state: 'OPEN'}})
    WITH seq, minute, t, w, l, alert, {WAITING} AS waiting,{FENCE} AS fence
    // A fenced report may contradict the current fact, and the lead's another team's word.
    WITH seq, minute, t, w, l, alert, waiting, fence,
         coalesce($live > 0 AND (fence IS NOT NULL OR $live > coalesce(w.live, 0)), false) AS news,
         CASE WHEN fence IS NOT NULL AND ($status <> w.status OR $live <> w.live) THEN w.fact
              WHEN fence IS NULL AND alert.team <> $team
                   AND ($status = 'CLOSED' OR $live < alert.live) THEN alert.word END AS against
    OPTIONAL MATCH (other:Observation {{id: coalesce(against, 'none')}})
    // The report is always kept.{_STORE}
    FOREACH (_ IN CASE WHEN other IS NULL THEN [] ELSE [1] END |
      CREATE (o)-[:CONFLICTS_WITH]->(other))
    // Only the lead changes the worksite.
    FOREACH (_ IN CASE WHEN fence IS NULL AND coalesce($status, $live) IS NOT NULL
                       THEN [1] ELSE [] END |
      SET w.fact = $id, {_APPLY})
    // Anyone else's change is refused, on the record.
    FOREACH (_ IN CASE WHEN fence IS NULL OR $status IS NULL THEN [] ELSE [1] END |
      CREATE (o)-[:CAUSED]->(rejected:RejectedWrite {{reason: fence}})-[:AGAINST]->(w)
      FOREACH (_ IN CASE WHEN l IS NULL THEN [] ELSE [1] END | CREATE (rejected)-[:UNDER]->(l)))
    // Word of survivors reaches a person.
    FOREACH (_ IN CASE WHEN news AND alert IS NULL THEN [1] ELSE [] END |
      CREATE (o)<-[:EVIDENCE]-(:Alert {{id: seq, worksite: $worksite, state: 'OPEN', raised: minute,
                                      live: $live, reports: 1, word: $id, team: $team}})-[:AT]->(w))
    FOREACH (_ IN CASE WHEN news AND alert IS NOT NULL THEN [1] ELSE [] END |
      CREATE (alert)-[:EVIDENCE]->(o)
      SET alert.reports = alert.reports + 1
      FOREACH (_ IN CASE WHEN $live > alert.live THEN [1] ELSE [] END |
        SET alert.live = $live, alert.word = $id, alert.team = $team)){HEARD}, t.last = $id
    RETURN {{fence: fence, conflict: other IS NOT NULL, escalated: news, seen: o.seen,
            arrived: minute}} AS result
    """,
    says=say_report,
)

VERDICT = Statement(
    "rescue.verdict",
    """
    MATCH (o:Observation {id: $id})
    RETURN o.fence AS fence, outdegree(o, 'CONFLICTS_WITH') > 0 AS conflict,
           indegree(o, 'EVIDENCE') > 0 AS escalated, o.seen AS seen, o.arrived AS arrived
    """,
)


def _policy(name: str, guard: str) -> Statement:
    """Build a policy's statement, for forks only. It stores a report as often as it is sent."""
    return Statement(
        f"rescue.report_{name}",
        f"""
    MATCH (x:Exercise {{id: 1}})
    WITH 0 AS seq, x.minute AS minute{_WRITER}
    WITH seq, minute, t, w,{FENCE} AS fence{guard}{_STORE}
    SET {_APPLY}
    RETURN fence
    """,
    )


OVERWRITE = _policy("overwrite", "")
REJECT = _policy("reject", "\n    WHERE fence IS NULL")
