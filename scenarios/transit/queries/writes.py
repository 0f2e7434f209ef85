"""The two ways in which a sandbox changes. Logs hold these, so a change needs a new version.

A bundle may name any parameters, so the models bound them and the guards check them.
"""

from typing import Self

from pydantic import Field, model_validator

from forkyard.kit import Arguments, Row, Text, Write
from scenarios.transit.analysis.wording import counted, listing
from scenarios.transit.models import MAX_LEGS, MAX_ROUTES, BusLink, Direction, Steering

MAX_SEGMENTS = 20_000


class Closing(Arguments):
    routes: list[Text] = Field(min_length=1, max_length=MAX_ROUTES)
    start: Text
    end: Text
    peak_toward: Text
    segments: list[tuple[int, Text, Direction]] = Field(max_length=MAX_SEGMENTS)
    """Each one's id, the station that it leaves, and its direction."""

    @model_validator(mode="after")
    def _peak_is_an_end(self) -> Self:
        if self.peak_toward not in (self.start, self.end):
            raise ValueError("peak_toward must be the start or the end")
        return self


class Adoption(Arguments):
    links: list[BusLink] = Field(max_length=2 * MAX_LEGS)
    steering: Steering

    @model_validator(mode="after")
    def _links_come_in_pairs(self) -> Self:
        out = [(link.id + 1, link.end, link.start) for link in self.links[::2]]
        if out != [(link.id, link.start, link.end) for link in self.links[1::2]]:
            raise ValueError("each link must be followed by its way back")
        return self


def _closed(closing: Closing, result: Row) -> str:
    return f"Closed the {listing(closing.routes)} between {result['first']} and {result['last']}"


def _adopted(_: Adoption, result: Row) -> str:
    if not result["legs"]:
        return "Approved steering, with no new buses"
    buses = counted(result["buses"], "bus", "buses")
    return f"Approved {' and '.join(result['bridges'][::2])}, {buses} an hour"


# algo.SPpaths can't filter by property, so a closed segment loses its edge in the platform layer.
CLOSE = Write(
    "transit.close",
    Closing,
    """
    MATCH (first:Station {id: $start})
    WITH seq, first
    MATCH (last:Station {id: $end})
    UNWIND $segments AS segment
    MATCH (a:Station {id: segment[1]})-[runs:RUNS]->()
    WHERE runs.id = segment[0] AND runs.closed IS NULL
    OPTIONAL MATCH (a)-[:MOVE]->(:Platform)-[ride:MOVE]->() WHERE ride.link = segment[0]
    SET runs.closed = segment[2]
    DELETE ride
    WITH seq, first.name AS first, last.name AS last, count(runs) AS newly_closed
    CREATE (:Closure {id: seq, routes: $routes, start: $start, end: $end,
                      peak_toward: $peak_toward, segments: [s IN $segments | s[0]]})
    RETURN {newly_closed: newly_closed, first: first, last: last} AS result
    """,
    says=_closed,
)

ADOPT_PLAN = Write(
    "transit.adopt_plan",
    Adoption,
    """
    UNWIND CASE size($links) WHEN 0 THEN [null] ELSE $links END AS link
    WITH seq, link, coalesce(link.start, '') AS start, coalesce(link.end, '') AS finish
    OPTIONAL MATCH (a:Station {id: start})
    OPTIONAL MATCH (b:Station {id: finish})
    FOREACH (_ IN CASE WHEN link IS NULL THEN [] ELSE [1] END |
      CREATE (a)-[:BUS {id: link.id, plan: seq, buses: link.buses, meters: link.meters,
                        seconds: link.seconds, capacity: link.capacity, load: 0}]->(b),
             (a)-[:MOVE {link: link.id, weight: link.weight}]->(b))
    WITH seq, count(link) / 2 AS legs, toInteger(sum(link.buses)) / 2 AS buses,
         collect(a.name + ' ↔ ' + b.name) AS bridges
    CREATE (:Plan {id: seq, alert_stations: $steering.alert_stations,
                   avoid: $steering.avoid, prefer: $steering.prefer})
    RETURN {plan: seq, legs: legs, buses: buses, bridges: bridges} AS result
    """,
    says=_adopted,
)
