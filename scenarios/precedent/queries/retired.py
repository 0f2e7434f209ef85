"""Statements that nothing runs. Exported runs name the Cypher in their evidence by its hash."""

from forkyard.kit import Statement

OVERRULED = Statement(
    "precedent.overruled",
    """
    MATCH (d:Decision {verdict: 'rejected'})-[:CITES]->(c:Case)
    RETURN c.id AS id, count(DISTINCT d.case) AS cases ORDER BY cases DESC, id
    """,
)

EDITED = Statement(
    "precedent.edited",
    """
    MATCH (d:Decision {verdict: 'edited'})-[:ABOUT]->(c:Case)
    RETURN DISTINCT c.id AS id, d.reason IS NOT NULL AS explained ORDER BY id
    """,
)

LEARNT_FROM = Statement(
    "precedent.learnt_from",
    """
    MATCH (d:Decision)-[:CITES]->(c:Case) WHERE c.closed > 0 AND d.verdict <> 'rejected'
    RETURN c.id AS id LIMIT 1
    """,
)
