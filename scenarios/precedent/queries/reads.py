"""Reads of the desk's present state."""

from forkyard.kit import Statement
from scenarios.precedent.queries import fragments

DESK = Statement("precedent.desk", "MATCH (d:Desk {id: 1}) RETURN properties(d) AS desk")
CASE = Statement("precedent.case", f"MATCH (c:Case {{id: $id}}) RETURN {fragments.SHOWN} AS case")
NAMED = Statement(
    "precedent.named",
    """
    MATCH (c:Case) WHERE $name IN [toUpper(c.id), toUpper(c.reference), toUpper(c.flight)]
    RETURN c.id AS id, c.flight AS flight, c.cause AS cause ORDER BY c.number DESC LIMIT 5
    """,
)
REPORTS = Statement(
    "precedent.reports", "MATCH (c:Case) WHERE c.entered > 0 RETURN c.report AS marker"
)
QUEUE = Statement(
    "precedent.queue",
    f"""
    MATCH (c:Open)
    WITH c ORDER BY c.entered DESC, c.number LIMIT $most{fragments.coverage("c")}
    WITH c, {fragments.UNHANDLED} AS unhandled
    RETURN {fragments.SHOWN} AS case, unhandled, indegree(c, 'ABOUT') AS decisions
    ORDER BY c.entered DESC, c.number
    """,
)
CLOSED = Statement(
    "precedent.closed",
    f"""
    MATCH (c:Resolved) WHERE c.closed >= $since
    RETURN {fragments.SHOWN} AS case ORDER BY c.closed DESC LIMIT $most
    """,
)
CAUSES = Statement(
    "precedent.causes",
    "MATCH (c:Resolved) RETURN c.cause AS cause, count(c) AS cases ORDER BY cases DESC, cause",
)
COVERAGE = Statement(
    "precedent.coverage",
    f"""
    MATCH (c:Case {{id: $id}}){fragments.coverage("c")}
    WHERE p IS NOT NULL
    RETURN p.number AS number, p.size AS size, p.need AS need, b.id AS booked,
           b.destination AS destination, b.departs < ready AS misses, f.id AS flight, departs,
           given, lacks
    ORDER BY number
    """,
)
FLIGHTS = Statement(
    "precedent.flights",
    f"""
    MATCH (f:Flight) WHERE $destinations IS NULL OR f.destination IN $destinations
    WITH f ORDER BY f.departs, f.id LIMIT $most
    WITH f, {fragments.TAKEN} AS taken, {fragments.HOLDS} AS holds
    RETURN f.id AS id, f.destination AS destination, f.departs AS departs, f.aboard AS aboard,
           {fragments.FREE} AS seats, {fragments.HELD} AS held
    ORDER BY departs, id
    """,
)
KNOWN_FLIGHTS = Statement(
    "precedent.known_flights",
    "UNWIND $ids AS id MATCH (f:Flight {id: id}) RETURN properties(f) AS flight",
)

_DECIDED = """
    OPTIONAL MATCH (d)-[:CITES]->(cited:Case)
    WITH d, cited ORDER BY cited.number
    RETURN properties(d) AS decision, collect(cited {.id, .flight, .score}) AS cites"""

DECISIONS = Statement(
    "precedent.decisions",
    f"    MATCH (:Case {{id: $id}})<-[:ABOUT]-(d:Decision){_DECIDED}\n"
    "    ORDER BY decision.number, decision.place",
)
CITING = Statement(
    "precedent.citing",
    f"""
    MATCH (:Case {{id: $id}})<-[:CITES]-(d:Decision)
    WITH d ORDER BY d.number DESC, d.place LIMIT $most{_DECIDED}
    ORDER BY decision.number DESC, decision.place
    """,
)
DECIDED_SINCE = Statement(
    "precedent.decided_since",
    f"""
    MATCH (d:Decision) WHERE d.number >= $since
    WITH d ORDER BY d.number, d.place LIMIT $most{_DECIDED}
    ORDER BY decision.number, decision.place
    """,
)
