"""Statements that read a sandbox, a fork or the demand graph."""

from forkyard.kit import Statement

DEMAND = "demand"

FACTS = Statement(
    "transit.facts",
    """
    MATCH (c:City), (a:Assumptions), (r:Ranking)
    RETURN properties(c) AS city, properties(a) AS assumptions, properties(r) AS ranking
    """,
)

PRESETS = Statement(
    "transit.presets",
    """
    MATCH (p:Preset)
    RETURN p.title AS title, p.routes AS routes, p.start AS start, p.end AS end
    ORDER BY p.position
    """,
)

STATIONS = Statement(
    "transit.stations",
    """
    MATCH (s:Station)
    RETURN s.id AS id, s.name AS name, s.lat AS lat, s.lon AS lon, s.routes AS routes
    ORDER BY id
    """,
)

STATION_NAMES = Statement(
    "transit.station_names",
    "MATCH (s:Station) RETURN s.id AS id, s.names AS names, s.stop_ids AS stop_ids",
)

ROUTES = Statement(
    "transit.routes",
    """
    MATCH (r:Route)
    RETURN r.id AS id, r.label AS label, r.name AS name, r.color AS color,
           r.text_color AS text_color, r.aliases AS aliases, r.patterns AS patterns
    ORDER BY r.position
    """,
)

TRACKS = Statement(
    "transit.tracks",
    """
    MATCH (a:Station)-[r:RUNS]->(b:Station) WHERE r.route IN $routes
    RETURN r.id AS id, r.route AS route, r.load AS load,
           [a.id] + coalesce(r.passes, []) + [b.id] AS stations
    ORDER BY id
    """,
)

LINKS = Statement(
    "transit.links",
    """
    MATCH (a:Station)-[r:RUNS|WALK|BUS|LINK]->(b)
    RETURN r.id AS id, type(r) AS type, a.id AS start, b.id AS end, r.capacity AS capacity,
           r.load AS load, r.route AS route, r.trains AS trains, r.closed AS closed,
           r.service AS service, r.added AS added, r.line AS line
    """,
    version=2,
)

CHANGED_SEGMENTS = Statement(
    "transit.changed_segments",
    """
    MATCH (:Station)-[r:RUNS]->() WHERE r.closed IS NOT NULL OR r.added IS NOT NULL
    RETURN r.id AS id, r.closed AS closed, r.service AS service, r.added AS added,
           coalesce(r.delay, 0) AS delay
    ORDER BY id
    """,
)

CLOSED_SEGMENTS = Statement(
    "transit.closed_segments",
    "MATCH (:Station)-[r:RUNS]->() WHERE r.closed IS NOT NULL RETURN r.id AS id ORDER BY id",
)

CLOSURES = Statement(
    "transit.closures",
    """
    OPTIONAL MATCH (r:Reopening)
    WITH collect(r.closures) AS lists
    WITH reduce(ids = [], listed IN lists | ids + listed) AS reopened
    MATCH (c:Closure) WHERE NOT c.id IN reopened
    RETURN c.id AS id, coalesce(c.service, 0) AS service,
           c.routes AS routes, c.start AS start, c.end AS end, c.segments AS segments,
           c.peak_toward AS peak_toward
    ORDER BY c.id
    """,
)

# Each hop's two links have consecutive ids, so every second row is a hop.
ADDED_LINKS = Statement(
    "transit.added_links",
    """
    MATCH (:Plan) WITH 1 AS planned LIMIT 1
    MATCH (a:Station)-[r:BUS|LINK]->(b)
    WITH a, r, b
    OPTIONAL MATCH (a)-[move:MOVE]->(b) WHERE move.link = r.id
    RETURN r.id AS id, type(r) AS type, r.line AS line, a.id AS from, b.id AS to,
           r.buses AS departures, r.meters AS meters, r.seconds AS seconds,
           r.capacity AS capacity, move.weight AS weight
    ORDER BY id
    """,
)

ASSUMPTION_CHANGES = Statement(
    "transit.assumption_changes",
    "MATCH (c:AssumptionChange) RETURN properties(c) AS changed ORDER BY c.id",
)

# Trains that were added for a closure end when its plans stand down.
EXTRA_TRAINS = Statement(
    "transit.extra_trains",
    """
    OPTIONAL MATCH (p:Plan) WHERE p.stood_down
    WITH coalesce(max(p.id), 0) AS ended
    MATCH (e:ExtraTrains) WHERE e.lasting OR e.plan > ended
    RETURN e.route AS route, e.trains AS trains, e.lasting AS lasting ORDER BY route
    """,
)

# The engine would move a WHERE ahead of the LIMIT.
STEERING = Statement(
    "transit.steering",
    """
    MATCH (p:Plan)
    WITH p ORDER BY p.id DESC LIMIT 1
    UNWIND CASE WHEN p.stood_down THEN [] ELSE [1] END AS current
    RETURN p.alert_stations AS alert_stations, p.avoid AS avoid, p.prefer AS prefer
    """,
)

# Lists of numbers come back as JSON, which costs both ends a fraction of what a list does.
# It scans the segments, since after a restart their index misses the id 0.
DISPLACED_FLOWS = Statement(
    "transit.displaced_flows",
    """
    MATCH (s:Segment) WITH s, s.id AS link WHERE link IN $closed
    UNWIND s.flows AS flow
    WITH DISTINCT flow
    MATCH (f:Flow) WHERE id(f) = flow
    RETURN f.origin AS origin, collect(f.destination) AS destinations,
           toJSON(collect(f.riders)) AS riders, toJSON(collect(f.via)) AS via
    """,
)

ALL_FLOWS = Statement(
    "transit.all_flows",
    """
    MATCH (f:Flow)
    RETURN f.origin AS origin, collect(f.destination) AS destinations,
           toJSON(collect(f.riders)) AS riders, toJSON(collect(f.via)) AS via
    """,
)

DEPARTURES = Statement(
    "transit.departures",
    """
    MATCH (:Station {id: $station})-[r:RUNS]->(b)
    RETURN r.id AS id, r.route AS route, b.id AS to, r.trains AS trains, r.capacity AS capacity,
           r.load AS load, r.closed AS closed, r.service AS service
    """,
)

ALERTS = Statement(
    "transit.alerts", "MATCH (p:Plan) UNWIND p.alert_stations AS marker RETURN marker"
)

PLATFORMS = Statement(
    "transit.platforms",
    """
    MATCH (s:Station)-[board:MOVE]->(p:Platform)
    RETURN s.id AS station, p.route AS route, board.weight AS weight,
           coalesce(board.delay, 0) AS delay, coalesce(p.step_free, false) AS step_free,
           coalesce(board.saved, 0) AS saved
    """,
    version=2,
)

CHANGED_PLATFORMS = Statement(
    "transit.changed_platforms",
    """
    UNWIND $stations AS key
    MATCH (s:Station {id: key})-[board:MOVE]->(p:Platform)
    WHERE coalesce(board.delay, board.saved, p.shuttle) IS NOT NULL
    RETURN s.id AS station, p.route AS route, board.weight AS weight,
           coalesce(board.delay, 0) AS delay, coalesce(p.step_free, false) AS step_free,
           coalesce(board.saved, 0) AS saved
    """,
)

BARRED = Statement(
    "transit.barred_platforms",
    """
    MATCH (p:Platform) WHERE p.barred IS NOT NULL
    MATCH (p)-[:MOVE]->(s:Station)
    RETURN s.id AS station, p.route AS route, p.barred AS barred
    """,
)

LINK_TIMES = Statement(
    "transit.link_times",
    """
    MATCH (:Station)-[r:RUNS]->()
    RETURN toJSON(collect([r.id, r.seconds, coalesce(r.delay, 0)])) AS times
    UNION ALL
    MATCH (:Station)-[m:MOVE]->(:Station)
    RETURN toJSON(collect([m.link, m.weight / $second, 0])) AS times
    """,
)

RIDERS = Statement(
    "transit.riders",
    """
    MATCH (r:Rider)
    RETURN r.name AS name, r.origin AS origin, r.destination AS destination,
           r.step_free AS step_free
    ORDER BY r.position
    """,
)

DESK = Statement(
    "transit.desk",
    """
    OPTIONAL MATCH (p:Plan)-[:HANDED_OFF]->(:Desk)
    WITH max(p.id) AS plan
    OPTIONAL MATCH (a:Access)
    RETURN plan, coalesce(a.note, '') AS access
    """,
)
