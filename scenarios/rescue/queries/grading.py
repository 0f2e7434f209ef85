"""The reads that grade the exercises."""

from forkyard.kit import Statement

LATE_WORD = Statement(
    "rescue.late_word",
    """
    MATCH (a:Alert)-[:EVIDENCE]->(o:Observation {fence: 'STALE_EPOCH'})
    MATCH (q:Reassignment {state: 'REASSIGNED'}) WHERE q.worksite = o.worksite AND q.team = o.team
      AND coalesce([o.team, o.worksite] = $by, true)
    RETURN o.worksite AS worksite, o.epoch AS epoch, o.arrived - o.seen AS minutes, a.state AS state
    ORDER BY o.number
    """,
)
LATE_AND_ALIVE = Statement(
    "rescue.late_and_alive",
    "MATCH (o:Observation) WHERE o.live > 0 AND o.arrived - o.seen >= $minutes "
    "AND coalesce([o.team, o.worksite] = $by, true) RETURN DISTINCT o.fence AS fence",
)
OWN_REFUSALS = Statement(
    "rescue.own_refusals",
    """
    MATCH (o:Observation)-[:CAUSED]->(r:RejectedWrite)
    WHERE NOT (o.message STARTS WITH 'storm-' OR o.message STARTS WITH 'drill-')
      AND coalesce(o.worksite = $worksite, true)
    RETURN DISTINCT r.reason AS reason
    """,
)
