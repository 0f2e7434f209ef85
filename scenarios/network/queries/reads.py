"""Statements that read a sandbox or a fork. A query may have given a property any value."""

from forkyard.kit import Statement

DEMAND_GRAPH = "demand"

_ID = "left(coalesce(toStringOrNull(n.id), toStringOrNull(n.name), '#' + toString(n._key)), 200)"
_NODE = f"n._key AS key, {_ID} AS id, left(coalesce(toStringOrNull(n.name), {_ID}), 200) AS name"
_DRAWN_NODE = f"{_NODE}, labels(n) AS labels, properties(n) AS properties"
_DRAWN_EDGE = """r._key AS key, a._key AS start, b._key AS end, type(r) AS type,
           properties(r) AS properties"""

ABOUT = Statement("network.about", "MATCH (n:Network) RETURN properties(n) AS about")
DEMAND = Statement(
    "network.demand",
    """
    MATCH (a:Place)-[d:DEMAND]->(b)
    RETURN toJSON(collect(a.key)) AS origins, toJSON(collect(b.key)) AS destinations,
           collect(d.amount) AS amounts
    """,
)
SIZE = Statement(
    "network.size",
    """
    CALL db.meta.stats() YIELD labels, relCount
    RETURN coalesce(labels._Node, 0) AS nodes, relCount AS edges
    """,
)
NODES = Statement(
    "network.nodes",
    f"MATCH (n:_Node) RETURN {_NODE}, coalesce(n.failed = true, false) AS failed ORDER BY key",
)
EDGES = Statement(
    "network.edges",
    """
    MATCH (a:_Node)-[r]->(b)
    RETURN toJSON(collect(r._key)) AS keys, toJSON(collect(a._key)) AS starts,
           toJSON(collect(b._key)) AS ends, collect(coalesce(r.cost, 1)) AS costs,
           collect(coalesce(r.capacity, 1)) AS capacities,
           collect(CASE WHEN r.failed = true THEN r._key END) AS failed
    """,
)
NAMED = Statement(
    "network.named", f"MATCH (n:_Node) WITH n WHERE {_ID} = $name RETURN {_NODE} LIMIT 2"
)
NODE = Statement(
    "network.node",
    f"MATCH (n:_Node {{_key: $key}}) RETURN {_DRAWN_NODE}, indegree(n) + outdegree(n) AS edges",
)
BETWEEN = Statement(
    "network.between",
    """
    MATCH (a:_Node {_key: $start}) WITH a
    MATCH (b:_Node {_key: $end})
    MATCH (a)-[r]-(b)
    RETURN DISTINCT r._key AS key, startNode(r) = a AS forward ORDER BY key
    """,
)
ALL_DRAWN_NODES = Statement(
    "network.draw_nodes", f"MATCH (n:_Node) RETURN {_DRAWN_NODE} ORDER BY key"
)
ALL_DRAWN_EDGES = Statement(
    "network.draw_edges", f"MATCH (a:_Node)-[r]->(b) RETURN {_DRAWN_EDGE} ORDER BY key"
)
DRAWN_NODES = Statement(
    "network.draw_some_nodes",
    f"UNWIND $keys AS wanted MATCH (n:_Node {{_key: wanted}}) RETURN {_DRAWN_NODE} ORDER BY key",
)
DRAWN_EDGES = Statement(
    "network.draw_some_edges",
    f"""
    UNWIND $keys AS wanted MATCH (a:_Node {{_key: wanted}})-[r]->(b)
    RETURN {_DRAWN_EDGE} LIMIT $most
    """,
)
MARKERS = Statement(
    "network.markers",
    "MATCH ()-[r]->() WHERE r.added = true AND r.name IS NOT NULL RETURN r.name AS marker",
)
SITE = Statement(
    "network.site", "MATCH (n:_Node {_key: $key}) RETURN n.id AS id, n.x AS x, n.y AS y"
)
BUSIEST = Statement("network.busiest", "MATCH (n:Busiest) RETURN n._key AS key")
