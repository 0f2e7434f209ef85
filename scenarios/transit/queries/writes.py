"""The two ways in which a sandbox changes. Logs hold these, so a change needs a new version."""

from forkyard.kit import Data, Write
from scenarios.transit.models import BusLink, Direction, Steering


class Closing(Data):
    routes: list[str]
    start: str
    end: str
    peak_toward: str
    segments: list[tuple[int, str, Direction]]
    """Each one's id, the station that it leaves, and its direction."""


class Adoption(Data):
    links: list[BusLink]
    steering: Steering


# algo.SPpaths can't filter by property, so a closed segment loses its edge in the platform layer.
CLOSE = Write(
    "transit.close",
    Closing,
    """
    UNWIND $segments AS segment
    MATCH (a:Station {id: segment[1]})-[runs:RUNS]->()
    WHERE runs.id = segment[0] AND runs.closed IS NULL
    OPTIONAL MATCH (a)-[:MOVE]->(:Platform)-[ride:MOVE]->() WHERE ride.link = segment[0]
    SET runs.closed = segment[2]
    DELETE ride
    WITH seq, count(runs) AS newly_closed
    CREATE (:Closure {id: seq, routes: $routes, start: $start, end: $end,
                      peak_toward: $peak_toward, segments: [s IN $segments | s[0]]})
    RETURN {newly_closed: newly_closed} AS result
    """,
)

ADOPT_PLAN = Write(
    "transit.adopt_plan",
    Adoption,
    """
    UNWIND CASE size($links) WHEN 0 THEN [null] ELSE $links END AS link
    OPTIONAL MATCH (a:Station {id: coalesce(link.start, '')})
    OPTIONAL MATCH (b:Station {id: coalesce(link.end, '')})
    FOREACH (_ IN CASE WHEN link IS NULL THEN [] ELSE [1] END |
      CREATE (a)-[:BUS {id: link.id, plan: seq, buses: link.buses, meters: link.meters,
                        seconds: link.seconds, capacity: link.capacity, load: 0}]->(b),
             (a)-[:MOVE {link: link.id, weight: link.weight}]->(b))
    WITH seq, count(link) / 2 AS legs, toInteger(sum(link.buses)) / 2 AS buses
    CREATE (:Plan {id: seq, alert_stations: $steering.alert_stations,
                   avoid: $steering.avoid, prefer: $steering.prefer})
    RETURN {plan: seq, legs: legs, buses: buses} AS result
    """,
)
