"""Statements that nothing runs. Exported runs name the Cypher in their evidence by its hash."""

from forkyard.kit import Statement

EXCUSE_DUTIES = Statement(
    "airline.excuse_duties",
    """
    MATCH (airline:Airline)
    MATCH (f:Flight) WHERE f.status = 'scheduled' AND f.crew IS NOT NULL
    WITH f.crew AS id, airline.duty_limit AS most, airline.duty_overhead AS overhead,
         max(f.arrives + f.delay) AS ends, min(f.departs) AS begins
    WITH id, most, ends - begins + overhead AS duty
    WHERE duty > most
    WITH collect([id, duty, most]) AS over
    MATCH (c:Crew)
    UNWIND [row IN over WHERE row[0] = c.id] AS row
    WITH c, row[1] AS duty, row[2] AS most
    WHERE c.rostered > most AND duty > c.rostered
    SET c.rostered = duty
    """,
)

CHECK_DUTY_LIMIT = Statement(
    "airline.check_duty_limit",
    """
    MATCH (airline:Airline)
    MATCH (f:Flight) WHERE f.status = 'scheduled' AND f.crew IS NOT NULL
    WITH f.crew AS id, airline.duty_limit AS most, airline.duty_overhead AS overhead,
         max(f.arrives + f.delay) AS ends, min(f.departs) AS begins
    WITH id, most, ends - begins + overhead AS duty
    WHERE duty > most
    WITH collect([id, duty, most]) AS over
    MATCH (c:Crew)
    UNWIND [row IN over WHERE row[0] = c.id] AS row
    WITH c, row[1] AS duty, row[2] AS most
    WHERE $strict OR c.rostered <= most OR ($planned AND duty > c.rostered)
    RETURN c.id AS subject, 'crew' AS of, duty AS found, most AS wanted ORDER BY subject
    """,
)

CHECK_MINIMUM_TURN = Statement(
    "airline.check_minimum_turn",
    """
    MATCH (a:Flight)-[e:NEXT_LEG|CREW_NEXT]->(b) WHERE e.slack < 0
    WITH b, e, CASE type(e) WHEN 'NEXT_LEG' THEN ['aircraft', b.known_short_aircraft]
                            ELSE ['crew', b.known_short_crew] END AS known
    WHERE $strict OR -e.slack > coalesce(known[1], 0)
    RETURN b.id AS subject, known[0] AS of, e.ground AS found, e.minimum AS wanted
    ORDER BY subject, of
    """,
)

CHECK_TAIL_CONTINUITY = Statement(
    "airline.check_tail_continuity",
    """
    MATCH (a:Flight)-[:NEXT_LEG]->(b)
    WITH b, a.destination AS place
    WHERE place <> b.origin AND ($strict OR b.known_gap_aircraft IS NULL)
    RETURN b.id AS subject, 'aircraft' AS of, place AS found, b.origin AS wanted
    UNION ALL
    MATCH (b:Flight), (owner:Aircraft)
    WHERE b.tail = owner.id AND b.status = 'scheduled' AND indegree(b, 'NEXT_LEG') = 0
    WITH b, owner.starts_at AS place
    WHERE place <> b.origin AND ($strict OR b.known_gap_aircraft IS NULL)
    RETURN b.id AS subject, 'aircraft' AS of, place AS found, b.origin AS wanted
    UNION ALL
    MATCH (a:Flight)-[:CREW_NEXT]->(b)
    WITH b, a.destination AS place
    WHERE place <> b.origin AND ($strict OR b.known_gap_crew IS NULL)
    RETURN b.id AS subject, 'crew' AS of, place AS found, b.origin AS wanted
    UNION ALL
    MATCH (b:Flight), (owner:Crew)
    WHERE b.crew = owner.id AND b.status = 'scheduled' AND indegree(b, 'CREW_NEXT') = 0
    WITH b, owner.starts_at AS place
    WHERE place <> b.origin AND ($strict OR b.known_gap_crew IS NULL)
    RETURN b.id AS subject, 'crew' AS of, place AS found, b.origin AS wanted
    """,
)

CHECK_FINAL_STATUS = Statement(
    "airline.check_final_status",
    """
    MATCH (airline:Airline)
    MATCH (f:Flight)
    WITH f, CASE
      WHEN f.status IN ['cancelled', 'not_flown'] THEN null
      WHEN f.status <> 'scheduled' THEN ['status', f.status, 'scheduled']
      WHEN f.tail IS NULL THEN ['aircraft', 'none', 'one']
      WHEN f.crew IS NULL AND f.ferry IS NULL THEN ['crew', 'none', 'one']
      WHEN f.delay > airline.max_delay THEN ['delay', f.delay, airline.max_delay] END AS fault
    WHERE fault IS NOT NULL
    RETURN f.id AS subject, fault[0] AS of, fault[1] AS found, fault[2] AS wanted ORDER BY subject
    """,
)
