"""Statements that build a template. `0` stands for a label or a type that the dataset names."""

from collections.abc import Sequence

from forkyard.kit import Statement


def nodes(labels: Sequence[str]) -> Statement:
    tags = "".join(f":`{n}`" for n in range(len(labels)))
    cypher = f"UNWIND $rows AS row CREATE (n:_Node{tags}) SET n = row"
    return Statement("network.load_nodes", cypher).with_names(labels)


EDGES = Statement(
    "network.load_edges",
    """
    UNWIND $rows AS row
    MATCH (a:_Node {_key: row[0]}) WITH row, a
    MATCH (b:_Node {_key: row[1]})
    CREATE (a)-[r:`0`]->(b) SET r = row[2]
    """,
)
ABOUT = Statement("network.load_about", "UNWIND $rows AS row CREATE (n:Network) SET n = row")
PLACES = Statement(
    "network.load_places", "UNWIND $rows AS row CREATE (:Place {key: row[0], id: row[1]})"
)
DEMAND = Statement(
    "network.load_demand",
    """
    UNWIND $rows AS row
    MATCH (a:Place {key: row[0]}) WITH row, a
    MATCH (b:Place {key: row[1]})
    CREATE (a)-[:DEMAND {amount: row[2]}]->(b)
    """,
)
