"""Statements that nothing runs. Exported runs name the Cypher in their evidence by its hash."""

from forkyard.kit import Statement

LATE_WORD = Statement(
    "rescue.late_word",
    """
    MATCH (a:Alert)-[:EVIDENCE]->(o:Observation {fence: 'STALE_EPOCH'})
    MATCH (q:Reassignment {state: 'REASSIGNED'}) WHERE q.worksite = o.worksite AND q.team = o.team
    RETURN o.worksite AS worksite, o.epoch AS epoch, o.arrived - o.seen AS minutes, a.state AS state
    ORDER BY o.number
    """,
)

LATE_AND_ALIVE = Statement(
    "rescue.late_and_alive",
    "MATCH (o:Observation) WHERE o.live > 0 AND o.arrived - o.seen >= $minutes RETURN "
    "DISTINCT o.fence AS fence",
)

OWN_REFUSALS = Statement(
    "rescue.own_refusals",
    """
    MATCH (o:Observation)-[:CAUSED]->(r:RejectedWrite)
    WHERE NOT (o.message STARTS WITH 'storm-' OR o.message STARTS WITH 'drill-')
    RETURN DISTINCT r.reason AS reason
    """,
)

ALERTS = Statement(
    "rescue.alerts",
    "MATCH (a:Alert {state: 'OPEN'}) RETURN properties(a) AS alert ORDER BY a.id",
)

CHANGES = Statement(
    "rescue.changes",
    """
    CALL {
      MATCH (o:Observation) WHERE o.fence IS NULL AND o.arrived <= $minute
      RETURN o.number AS number, o.worksite AS worksite, o.status AS status, o.live AS live
      UNION ALL
      MATCH (a:Alert {state: 'RETRIAGED'}) WHERE a.decided <= $minute
      RETURN a.number AS number, a.worksite AS worksite, 'RESCUE' AS status, a.live AS live
    }
    WITH worksite, status, live ORDER BY number
    RETURN worksite, collect(status)[-1] AS status, collect(live)[-1] AS live
    """,
)

DISTANCES = Statement(
    "rescue.distances",
    """
    UNWIND $trips AS trip
    MATCH (start:Place {id: trip[0]})
    WITH trip, start
    MATCH (end:Place {id: trip[1]})
    WITH trip, start, end WHERE start.junction <> end.junction
    MATCH (a:Junction {id: start.junction})
    WITH trip, end, a
    MATCH (b:Junction {id: end.junction})
    CALL algo.SPpaths({sourceNode: a, targetNode: b, relTypes: ['STREET'], weightProp: 'metres',
                       pathCount: 1})
    YIELD path, pathWeight
    RETURN trip, toInteger(pathWeight) AS metres
    """,
)

ROUTES = Statement(
    "rescue.routes",
    """
    UNWIND $trips AS trip
    MATCH (start:Place {id: trip[0]})
    WITH trip, start
    MATCH (end:Place {id: trip[1]})
    WITH trip, start, end WHERE start.junction <> end.junction
    MATCH (a:Junction {id: start.junction})
    WITH trip, end, a
    MATCH (b:Junction {id: end.junction})
    CALL algo.SPpaths({sourceNode: a, targetNode: b, relTypes: ['STREET'], weightProp: 'metres',
                       pathCount: 1})
    YIELD path, pathWeight
    RETURN trip, [street IN relationships(path) | street.points] AS streets
    """,
)
