"""Reads of the sandbox's past, for `known_at` and for lessons."""

from forkyard.kit import Statement
from scenarios.rescue.queries.reads import SHOWN

_UNARRIVED = "    MATCH (o:Observation) WHERE o.seen <= $minute AND o.arrived > $minute"
UNARRIVED = Statement(
    "rescue.unarrived",
    f"""{_UNARRIVED}
    WITH o ORDER BY coalesce(o.live, 0) DESC, o.number LIMIT $most{SHOWN}
    ORDER BY coalesce(o.live, 0) DESC, o.number
    """,
)
UNARRIVED_COUNT = Statement("rescue.unarrived_count", f"{_UNARRIVED} RETURN count(o) AS reports")

CHANGES = Statement(
    "rescue.changes",
    """
    CALL {
      MATCH (o:Observation) WHERE o.fence IS NULL AND o.arrived <= $minute
      RETURN o.number AS number, o.worksite AS worksite, o.status AS status, o.live AS live
      UNION ALL
      MATCH (a:Alert {state: 'RETRIAGED'}) WHERE a.decided <= $minute
      RETURN a.number AS number, a.worksite AS worksite, 'RESCUE' AS status,
             coalesce(a.chosen, a.live) AS live
    }
    WITH worksite, status, live ORDER BY number
    RETURN worksite, collect(status)[-1] AS status, collect(live)[-1] AS live
    """,
)
LEASES_BY = Statement(
    "rescue.leases_by",
    """
    MATCH (l:Lease) WHERE l.granted <= $minute
    RETURN l.team AS team, l.worksite AS worksite, l.role AS role, l.epoch AS epoch,
           coalesce(l.ended > $minute, true) AS active
    ORDER BY l.id
    """,
)
ALERTED = Statement(
    "rescue.alerted",
    """
    MATCH (a:Alert) WHERE a.raised <= $minute AND coalesce(a.decided > $minute, true)
    RETURN a.worksite AS worksite
    """,
)
SILENT = Statement(
    "rescue.silent",
    """
    MATCH (t:Team)
    OPTIONAL MATCH (t)-[:WAS_SILENT]->(s:Silence) WHERE s.since <= $minute AND s.until > $minute
    RETURN t.id AS id, t.base AS base,
           coalesce(s.since, CASE WHEN t.heard < $minute THEN t.heard ELSE $minute END) AS heard
    ORDER BY t.number
    """,
)

WAITS = Statement(
    "rescue.waits",
    """
    MATCH (q:Reassignment)
    RETURN q.worksite AS worksite, q.team AS team, q.state AS state, q.relief AS relief,
           coalesce(q.decided, $minute) - q.queued AS minutes
    ORDER BY minutes DESC, q.id LIMIT $most
    """,
)
LATE_REPORTS = Statement(
    "rescue.late_reports",
    """
    MATCH (o:Observation) WHERE o.live > 0 AND o.arrived > o.seen
    RETURN o.team AS team, o.worksite AS worksite, o.live AS live, o.fence AS fence,
           o.seen AS seen, o.arrived AS arrived, o.arrived - o.seen AS minutes
    ORDER BY minutes DESC, o.number LIMIT $most
    """,
)
SILENCES = Statement(
    "rescue.silences",
    """
    CALL {
      MATCH (t:Team)-[:WAS_SILENT]->(s:Silence)
      RETURN t.id AS team, s.since AS since, s.until - s.since AS minutes
      UNION ALL
      MATCH (t:Team) WHERE t.welfare <> 'green'
      RETURN t.id AS team, t.heard AS since, $minute - t.heard AS minutes
    }
    RETURN team, since, minutes ORDER BY minutes DESC, team, since LIMIT $most
    """,
)
CONTESTED = Statement(
    "rescue.contested",
    """
    MATCH (:Team)-[lost:LOST]->(w:Worksite)
    RETURN w.id AS worksite, count(lost.minute) AS claims ORDER BY claims DESC, worksite LIMIT 1
    """,
)
SETTLED = Statement(
    "rescue.settled",
    """
    MATCH (a:Alert {state: 'RETRIAGED'})-[:EVIDENCE]->(o:Observation) WHERE o.fence IS NOT NULL
    RETURN DISTINCT a.worksite AS worksite
    """,
)
