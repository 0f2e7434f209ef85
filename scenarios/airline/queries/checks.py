"""The four invariants. Each must return no row but those that it excuses.

A fault is excused if the published day has it too, and it is no worse now.
"""

from forkyard.kit import Statement

DUTY_LIMIT = Statement(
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
    RETURN c.id AS subject, 'crew' AS of, row[1] AS found, row[2] AS wanted,
           row[1] <= c.rostered AS excused
    ORDER BY subject
    """,
)
MINIMUM_TURN = Statement(
    "airline.check_minimum_turn",
    """
    MATCH (a:Flight)-[e:NEXT_LEG|CREW_NEXT]->(b) WHERE e.slack < 0
    WITH b, e, CASE type(e) WHEN 'NEXT_LEG' THEN ['aircraft', b.known_short_aircraft]
                            ELSE ['crew', b.known_short_crew] END AS known
    RETURN b.id AS subject, known[0] AS of, e.ground AS found, e.minimum AS wanted,
           -e.slack <= coalesce(known[1], 0) AS excused
    ORDER BY subject, of
    """,
)


def _out_of_place(kind: str, label: str, key: str, edge: str) -> str:
    fault = f"""
    WHERE place <> b.origin
    RETURN b.id AS subject, '{kind}' AS of, place AS found, b.origin AS wanted,
           coalesce(b.known_gap_{kind}, false) AS excused"""
    return f"""
    MATCH (a:Flight)-[:{edge}]->(b)
    WITH b, a.destination AS place{fault}
    UNION ALL
    MATCH (b:Flight), (owner:{label})
    WHERE b.{key} = owner.id AND b.status = 'scheduled' AND indegree(b, '{edge}') = 0
    WITH b, owner.starts_at AS place{fault}"""


# Its excuse holds only if PUBLISHED_GAPS has the aircraft or the crew in the same place.
TAIL_CONTINUITY = Statement(
    "airline.check_tail_continuity",
    _out_of_place("aircraft", "Aircraft", "tail", "NEXT_LEG")
    + "\n    UNION ALL"
    + _out_of_place("crew", "Crew", "crew", "CREW_NEXT"),
)

PUBLISHED_GAPS = Statement(
    "airline.published_gaps",
    """
    UNWIND $flights AS id
    MATCH (b:Flight {id: id})<-[e:NEXT_LEG|CREW_NEXT]-(a)
    WITH a, b, e WHERE a.destination <> b.origin
    RETURN b.id AS subject, CASE type(e) WHEN 'NEXT_LEG' THEN 'aircraft' ELSE 'crew' END AS of,
           a.destination AS found
    """,
)
FINAL_STATUS = Statement(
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
    RETURN f.id AS subject, fault[0] AS of, fault[1] AS found, fault[2] AS wanted,
           false AS excused
    ORDER BY subject
    """,
)
