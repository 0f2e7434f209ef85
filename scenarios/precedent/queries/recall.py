"""The search. Only resolved cases carry the index's label, so the filter is inside the index."""

from forkyard.kit import Statement
from scenarios.precedent.queries.fragments import SHOWN

CANDIDATES = 40
# In thousandths of similarity. A case counts once, by the worst verdict given on it.
APPROVED, EDITED, REJECTED = 15, -60, -120
NEUTRAL_CASES = 2
"""Every precedent starts with this many neutral cases, so that one verdict can't dominate."""

RECALL = Statement(
    "precedent.recall",
    f"""
    CALL db.idx.vector.queryNodes('Resolved', 'vector', $candidates, vecf32($vector))
    YIELD node AS c, score AS distance
    WITH c, toInteger(round(1000 * (1 - distance))) AS similarity
    WHERE similarity >= $floor AND c.closed < $before
    OPTIONAL MATCH (c)<-[:CITES]-(d:Decision) WHERE d.number < $before
    WITH c, similarity, d.case AS on,
         max(CASE d.verdict WHEN 'approved' THEN 0 WHEN 'edited' THEN 1 WHEN 'rejected' THEN 2 END)
           AS worst
    WITH c, similarity, collect(worst) AS verdicts
    WITH c, similarity, size([v IN verdicts WHERE v = 0]) AS approved,
         size([v IN verdicts WHERE v = 1]) AS edited, size([v IN verdicts WHERE v = 2]) AS rejected
    WITH c, similarity, approved, edited, rejected,
         ({APPROVED} * approved + {EDITED} * edited + {REJECTED} * rejected)
           / (approved + edited + rejected + {NEUTRAL_CASES}) AS standing
    RETURN {SHOWN} AS case, similarity, approved, edited, rejected, standing,
           similarity + standing AS rank
    ORDER BY rank DESC, c.number DESC LIMIT $most
    """,
)
REASONS = Statement(
    "precedent.reasons",
    """
    UNWIND $ids AS id
    MATCH (:Case {id: id})<-[:CITES]-(d:Decision) WHERE d.number < $before AND d.reason IS NOT NULL
    WITH id, d.reason AS reason, max(d.number) AS latest ORDER BY latest DESC
    RETURN id, collect(reason)[..3] AS reasons
    """,
)
INDEXED = Statement(
    "precedent.indexed",
    "CALL db.indexes() YIELD label, info WHERE label = 'Resolved' "
    "RETURN toInteger(info.numDocuments) AS cases",
)
EXACT = Statement(
    "precedent.exact_scan",
    """
    WITH vecf32($vector) AS asked
    MATCH (c:Case {status: 'resolved'})
    RETURN c.id AS id,
           toInteger(round(1000 * (1 - vec.cosineDistance(c.vector, asked)))) AS similarity
    ORDER BY similarity DESC, c.number DESC LIMIT $most
    """,
)
LATEST = Statement(
    "precedent.latest",
    """
    OPTIONAL MATCH (d:Decision)-[:CITES]->(:Case)
    WITH max(d.number) AS decided
    OPTIONAL MATCH (c:Resolved) WHERE c.closed > coalesce(decided, 0)
    RETURN coalesce(max(c.closed), decided) AS number, decided
    """,
)
