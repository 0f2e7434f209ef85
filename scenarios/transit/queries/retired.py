"""Statements that nothing runs. Exported runs name the Cypher in their evidence by its hash."""

from forkyard.kit import Statement
from scenarios.transit.queries.paths import paths_by

LINKS = Statement(
    "transit.links",
    """
    MATCH (a:Station)-[r:RUNS|WALK|BUS]->(b)
    RETURN r.id AS id, type(r) AS type, a.id AS start, b.id AS end, r.capacity AS capacity,
           r.load AS load, r.route AS route, r.trains AS trains, r.closed AS closed,
           r.service AS service
    """,
)

BUS_LINKS = Statement(
    "transit.bus_links",
    """
    MATCH (a:Station)-[r:BUS]->(b:Station)
    RETURN a.id AS from, b.id AS to, r.buses AS buses, r.meters AS meters, r.seconds AS seconds
    ORDER BY r.id
    """,
)

LAST_LINK = Statement(
    "transit.last_link", "MATCH (:Station)-[r:RUNS|WALK|BUS]->() RETURN max(r.id) AS id"
)

PLATFORMS = Statement(
    "transit.platforms",
    """
    MATCH (s:Station)-[board:MOVE]->(p:Platform)
    RETURN s.id AS station, p.route AS route, board.weight AS weight,
           coalesce(board.delay, 0) AS delay, coalesce(p.step_free, false) AS step_free,
           p.barred AS barred
    """,
)

INDEX_MOVES = Statement("transit.index_moves", "CREATE CCH INDEX FOR ()-[m:MOVE]->() ON (m.weight)")
INDEXED_PATHS = paths_by("transit.indexed_paths", "db.idx.cch.query")

DISPLACED_FLOWS = Statement(
    "transit.displaced_flows",
    """
    UNWIND $closed AS closed
    MATCH (s:Segment {id: closed})
    UNWIND s.flows AS flow
    WITH DISTINCT flow
    MATCH (f:Flow) WHERE id(f) = flow
    RETURN f.origin AS origin, collect(f.destination) AS destinations,
           toJSON(collect(f.riders)) AS riders, toJSON(collect(f.via)) AS via
    """,
)
