"""Statements that read a sandbox or a fork."""

from forkyard.kit import Statement
from scenarios.airline.queries.cascade import ABSORBED

FLOWN = "flown"

AIRLINE = Statement("airline.airline", "MATCH (a:Airline) RETURN properties(a) AS airline")
AIRPORTS = Statement(
    "airline.airports",
    """
    MATCH (a:Airport)
    RETURN a.code AS code, a.name AS name, a.latitude AS latitude, a.longitude AS longitude
    ORDER BY code
    """,
)
AIRCRAFT = Statement(
    "airline.aircraft",
    "MATCH (a:Aircraft) RETURN a.id AS id, a.starts_at AS starts_at, a.standby AS standby "
    "ORDER BY id",
)
CREWS = Statement(
    "airline.crews",
    """
    MATCH (c:Crew)
    RETURN c.id AS id, c.starts_at AS starts_at, c.standby AS standby, c.rostered AS rostered
    ORDER BY id
    """,
)
FLIGHTS = Statement(
    "airline.flights",
    """
    MATCH (f:Flight)
    RETURN f.id AS id, f.origin AS origin, f.destination AS destination, f.departs AS departs,
           f.arrives AS arrives, f.tail AS tail, f.crew AS crew, f.status AS status,
           f.ferry IS NOT NULL AS ferry
    ORDER BY departs, id
    """,
)
FLIGHT = Statement(
    "airline.flight",
    """
    MATCH (f:Flight {id: $id})
    RETURN f.id AS id, f.status AS status, f.departs AS departs, f.tail AS tail, f.crew AS crew
    """,
)
KNOWN_FAULTS = Statement(
    "airline.known_faults",
    """
    MATCH (f:Flight)
    WHERE coalesce(f.known_short_aircraft, f.known_short_crew, f.known_gap_aircraft,
                   f.known_gap_crew) IS NOT NULL
    RETURN f.id AS id,
           [coalesce(f.known_short_aircraft, 0), coalesce(f.known_short_crew, 0)] AS short,
           [f.known_gap_aircraft IS NOT NULL, f.known_gap_crew IS NOT NULL] AS gap
    """,
)
CONNECTIONS = Statement(
    "airline.connections",
    """
    MATCH (a:Flight)-[c:CONNECTS]->(b)
    RETURN a.id AS inbound, b.id AS outbound, c.passengers AS passengers, c.slack AS slack
    ORDER BY inbound, outbound
    """,
)
DISRUPTIONS = Statement(
    "airline.disruptions",
    """
    MATCH (d:Disruption)
    RETURN d.id AS id, d.kind AS kind, d.target AS target, d.starts AS starts, d.ends AS ends
    ORDER BY id
    """,
)
PLANS = Statement(
    "airline.plans",
    """
    MATCH (p:Plan)
    RETURN p.id AS id, p.title AS title, p.actions AS actions, p.minutes_saved AS minutes_saved
    ORDER BY id
    """,
)
NOTES = Statement("airline.notes", "MATCH (n:Note) RETURN n.text AS marker ORDER BY n.id")

_LATE = """f.id AS flight, f.delay AS delay, a.id AS waits_for, w.via AS via, w.slack AS slack,
           f.held_by AS held_by"""
LATE = Statement(
    "airline.late",
    f"""
    MATCH (f:Flight) WHERE f.delay > 0
    OPTIONAL MATCH (f)-[w:WAITS_FOR]->(a)
    RETURN {_LATE}
    ORDER BY flight
    """,
)

# A flight has at most one WAITS_FOR, so a path of any length costs only its hops.
CHAIN = Statement(
    "airline.chain",
    f"""
    MATCH path = (:Flight {{id: $id}})-[:WAITS_FOR*0..]->(f)
    WITH f, length(path) AS hops
    OPTIONAL MATCH (f)-[w:WAITS_FOR]->(a)
    RETURN {_LATE}, f.origin AS origin, f.destination AS destination,
           f.departs AS departs, f.tail AS tail, f.crew AS crew
    ORDER BY hops DESC
    """,
)
DOWNSTREAM = Statement(
    "airline.downstream",
    """
    MATCH (root:Flight)
    WHERE root.delay > 0 AND CASE WHEN $id IS NULL THEN outdegree(root, 'WAITS_FOR') = 0
                                  ELSE root.id = $id END
    MATCH path = (root)<-[:WAITS_FOR*0..]-(f)
    RETURN f.id AS flight, length(path) AS hops, f.delay AS delay, f.tail AS tail, f.crew AS crew,
           f.origin AS origin, coalesce(f.passengers, 0) AS passengers, f.ferry IS NOT NULL AS ferry
    ORDER BY hops, flight
    """,
)

FIGURES = Statement(
    "airline.figures",
    """
    MATCH (f:Flight) WHERE f.ferry IS NULL
    WITH toInteger(sum(f.delay)) AS delay_minutes,
         count(CASE WHEN f.delay > 0 THEN 1 END) AS late_flights,
         count(CASE WHEN f.status = 'cancelled' THEN 1 END) AS cancellations
    OPTIONAL MATCH (a:Flight)-[c:CONNECTS]->(b)
    WHERE a.status = 'cancelled' OR b.status = 'cancelled' OR a.delay - b.delay > c.slack
    RETURN delay_minutes, late_flights, cancellations,
           toInteger(sum(c.passengers)) AS missed_connections
    """,
)

KNOCK_ON = Statement(
    "airline.knock_on",
    f"""
    MATCH (a:Leg)-[e:NEXT_LEG]->(b) WHERE $overlaps OR e.slack + e.minimum >= 0
    WITH a, e.minimum AS minimum, b.late_aircraft AS y,
         a.arrival_delay - {ABSORBED} AS passed
    WITH a, minimum, y, CASE WHEN passed > 0 THEN passed ELSE 0 END AS x
    WITH a.carrier AS carrier, a.day AS day, minimum, count(x) AS n, sum(x) AS sx,
         sum(y) AS sy, sum(x * x) AS xx, sum(y * y) AS yy, sum(x * y) AS xy
    WITH carrier, day, minimum, n, n * xy - sx * sy AS together,
         (n * xx - sx * sx) * (n * yy - sy * sy) AS apart
    RETURN carrier, day, minimum, n AS turns,
           CASE WHEN apart > 0 THEN together / sqrt(apart) END AS correlation
    ORDER BY carrier
    """,
)
