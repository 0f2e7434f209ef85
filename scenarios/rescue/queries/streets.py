"""Reads of the shared graph: the map, and ways along its streets."""

from forkyard.kit import Statement

STREETS = "streets"

LAYERS = Statement(
    "rescue.layers",
    """
    MATCH (l:Layer)
    RETURN l.kind AS kind, l.id AS id, l.x AS x, l.y AS y, l.path AS path ORDER BY l.number
    """,
)

# After a restart, the index misses the id 0. That junction is the first that was made.
_WAYS = """
    MATCH (first:Junction) WITH first LIMIT 1
    UNWIND $trips AS trip
    MATCH (start:Place {id: trip[0]})
    WITH first, trip, start
    MATCH (end:Place {id: trip[1]})
    WITH first, trip, start, end WHERE start.junction <> end.junction
    OPTIONAL MATCH (a:Junction {id: start.junction})
    WITH first, trip, end, coalesce(a, first) AS a
    OPTIONAL MATCH (b:Junction {id: end.junction})
    WITH trip, a, coalesce(b, first) AS b
    CALL algo.SPpaths({sourceNode: a, targetNode: b, relTypes: ['STREET'], weightProp: 'metres',
                       pathCount: 1})
    YIELD path, pathWeight
"""
# Neither gives a row for two places at one junction.
DISTANCES = Statement(
    "rescue.distances", _WAYS + "    RETURN trip, toInteger(pathWeight) AS metres"
)
ROUTES = Statement(
    "rescue.routes",
    _WAYS + "    RETURN trip, [street IN relationships(path) | street.points] AS streets",
)
