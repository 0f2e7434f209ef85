"""FalkorDB's algorithms. They can't skip what has failed, so that is first deleted on a fork."""

from forkyard.kit import Statement

DELETE_FAILED = Statement(
    "network.delete_failed",
    """
    CALL {
      MATCH (a:_Node)-[r]->(b) WHERE r.failed = true OR a = b DELETE r RETURN count(*) AS edges
    }
    CALL { MATCH (n:_Node) WHERE n.failed = true DELETE n RETURN count(*) AS nodes }
    RETURN nodes, edges
    """,
)
# A write holds up its server, so a large graph is mirrored a few thousand nodes at a time.
MIRROR = Statement(
    "network.mirror",
    """
    MATCH (a:_Node) WHERE a._key >= $first AND a._key <= $last
    MATCH (a)-[r]->(b) WHERE r._key IS NOT NULL
    CREATE (b)-[:MIRRORED]->(a)
    """,
)
SHORTEST_PATH = Statement(
    "network.shortest_path",
    """
    MATCH (a:_Node {_key: $start}) WITH a
    MATCH (b:_Node {_key: $end})
    CALL algo.SPpaths({sourceNode: a, targetNode: b, weightProp: 'cost',
                       relDirection: $direction, pathCount: 1})
    YIELD path
    RETURN [r IN relationships(path) | r._key] AS edges
    """,
)
COMPONENTS = Statement(
    "network.components",
    """
    CALL algo.WCC({nodeLabels: ['_Node']}) YIELD node, componentId
    RETURN toJSON(collect(node._key)) AS keys, toJSON(collect(componentId)) AS components
    """,
)
PAGERANK = Statement(
    "network.pagerank",
    """
    CALL algo.pageRank('_Node', null) YIELD node, score
    RETURN toJSON(collect(node._key)) AS keys, collect(score) AS scores
    """,
)
BETWEENNESS = Statement(
    "network.betweenness",
    """
    CALL algo.betweenness({nodeLabels: ['_Node'], samplingSize: $sources, samplingSeed: 1})
    YIELD node, score
    RETURN toJSON(collect(node._key)) AS keys, collect(score) AS scores
    """,
)
