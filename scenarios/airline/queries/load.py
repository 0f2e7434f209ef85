"""Statements that build a template."""

from forkyard.kit import Statement

AIRLINE = Statement("airline.load_airline", "UNWIND $rows AS row CREATE (a:Airline) SET a = row")
AIRPORTS = Statement("airline.load_airports", "UNWIND $rows AS row CREATE (a:Airport) SET a = row")
AIRCRAFT = Statement("airline.load_aircraft", "UNWIND $rows AS row CREATE (a:Aircraft) SET a = row")
CREWS = Statement("airline.load_crews", "UNWIND $rows AS row CREATE (c:Crew) SET c = row")
FLIGHTS = Statement(
    "airline.load_flights", "UNWIND $rows AS row CREATE (f:Flight) SET f = row, f.delay = 0"
)


def _hand_offs(kind: str, edge: str) -> Statement:
    """A fault that the data comes with is noted on the later flight, so that checks excuse it."""
    return Statement(
        f"airline.load_{kind}_hand_offs",
        f"""
        UNWIND $rows AS row
        MATCH (a:Flight {{id: row[0]}})
        WITH row, a
        MATCH (b:Flight {{id: row[1]}})
        WITH a, b, row[2] AS minimum, b.departs - a.arrives AS ground
        CREATE (a)-[:{edge} {{minimum: minimum, ground: ground, slack: ground - minimum}}]->(b)
        SET b.known_short_{kind} = CASE WHEN ground < minimum THEN minimum - ground END,
            b.known_gap_{kind} = CASE WHEN a.destination <> b.origin THEN true END
        """,
    )


NEXT_LEGS = _hand_offs("aircraft", "NEXT_LEG")
CREW_NEXTS = _hand_offs("crew", "CREW_NEXT")

CONNECTIONS = Statement(
    "airline.load_connections",
    """
    UNWIND $rows AS row
    MATCH (a:Flight {id: row[0]})
    WITH row, a
    MATCH (b:Flight {id: row[1]})
    CREATE (a)-[:CONNECTS {passengers: row[2], slack: b.departs - a.arrives - row[3]}]->(b)
    """,
)

FLOWN = Statement(
    "airline.load_flown",
    """
    UNWIND $rows AS row
    CREATE (:Leg {carrier: row[0], day: row[5], arrival_delay: row[3]})
           -[:NEXT_LEG {minimum: row[1], slack: row[2] - row[1]}]->(:Leg {late_aircraft: row[4]})
    """,
)
