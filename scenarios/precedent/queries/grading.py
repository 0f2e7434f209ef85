"""The reads that grade the exercises."""

from forkyard.kit import Statement

OVERRULED = Statement(
    "precedent.overruled",
    """
    MATCH (d:Decision {verdict: 'rejected'})-[:CITES]->(c:Case)
    MATCH (d)-[:ABOUT]->(about:Case)
    RETURN c.id AS id, count(DISTINCT about) AS cases, collect(about.flight) AS flights
    ORDER BY cases DESC, id
    """,
)
EDITED = Statement(
    "precedent.edited",
    """
    MATCH (d:Decision {verdict: 'edited'})-[:ABOUT]->(c:Case)
    RETURN DISTINCT c.id AS id, c.flight AS flight, d.reason IS NOT NULL AS explained ORDER BY id
    """,
)
LEARNT_FROM = Statement(
    "precedent.learnt_from",
    """
    MATCH (d:Decision)-[:CITES]->(c:Case) WHERE c.closed > 0 AND d.verdict <> 'rejected'
    RETURN DISTINCT c.flight AS flight
    """,
)
LATEST_ENTERED = Statement(
    "precedent.latest_entered",
    """
    MATCH (c:Case) WHERE c.entered > 0
    WITH c ORDER BY c.entered DESC LIMIT 1
    RETURN c {.flight, .cause, .report, .due, .delay, .passengers} AS case
    """,
)
