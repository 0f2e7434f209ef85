"""Queries for the console, and others that a visitor might write. They suit any dataset."""

from forkyard.kit import Example

EXAMPLES = [
    Example("Some of the graph", "MATCH (a)-[r]->(b)\nRETURN a, r, b LIMIT 100"),
    Example(
        "The nodes with the most edges",
        """
        MATCH (n)-[r]-()
        RETURN n, count(r) AS edges
        ORDER BY edges DESC LIMIT 10
        """,
    ),
    Example(
        "PageRank, along the edges' arrows",
        """
        CALL algo.pageRank(null, null) YIELD node, score
        RETURN node, score
        ORDER BY score DESC LIMIT 10
        """,
    ),
    Example(
        "A path of least cost",
        """
        MATCH (a)-->(), p = (a)-[*1..3]-(b) WHERE a <> b
        WITH a, b LIMIT 20
        WITH collect([a, b])[-1] AS ends
        CALL algo.SPpaths({sourceNode: ends[0], targetNode: ends[1],
                           weightProp: 'cost', relDirection: 'both'})
        YIELD path, pathWeight
        RETURN path, pathWeight
        """,
    ),
    Example(
        "How a query is run",
        """
        PROFILE
        MATCH (a)-[r]->(b) WHERE r.cost > 1
        RETURN a.id, count(b) ORDER BY a.id LIMIT 5
        """,
    ),
]

LABEL_BUSIEST = """
MATCH (n)-[r]-() WITH n, count(DISTINCT r) AS edges
WITH collect([n, edges]) AS counted, max(edges) AS most
UNWIND [each IN counted WHERE each[1] = most | each[0]] AS n
SET n:Busiest
"""
RANDOM_WRITES = [
    "MATCH (n) WITH n ORDER BY rand() LIMIT 3 SET n.luck = rand(), n:Lucky",
    "MATCH (n) WITH n ORDER BY rand() LIMIT 1 "
    "CREATE (n)-[:FEEDS {cost: 2.5}]->(:Depot {day: date()})",
    "MATCH ()-[r]->() WITH r ORDER BY rand() LIMIT 1 SET r.cost = toInteger(rand() * 100)",
]
