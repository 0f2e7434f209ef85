"""Max flow, on a scratch graph: algo.maxFlow takes one type of edge, and no parallel ones."""

from forkyard.kit import Statement

# Arc n runs from place $starts[n] to place $ends[n]. A place is its position in $places.
BUILD = Statement(
    "transit.build_flow_network",
    """
    UNWIND $places AS id
    CREATE (place:Place {id: id})
    WITH collect(place) AS places
    UNWIND [n IN range(0, size($starts) - 1) | [places[$starts[n]], places[$ends[n]], n]] AS arc
    WITH arc[0] AS a, arc[1] AS b, arc[2] AS n
    CREATE (a)-[:FLOW {arc: n, capacity: $capacities[n]}]->(b)
    """,
)

MAX_FLOW = Statement(
    "transit.max_flow",
    """
    MATCH (source:Place {id: $source}), (sink:Place {id: $sink})
    CALL algo.maxFlow({sourceNodes: [source], targetNodes: [sink],
                       relationshipTypes: ['FLOW'], capacityProperty: 'capacity'})
    YIELD maxFlow, edges, edgeFlows
    RETURN maxFlow AS value, toJSON([e IN edges | e.arc]) AS arcs, edgeFlows AS flows
    """,
)

TURN_ROUND = Statement(
    "transit.turn_flow_network",
    """
    MATCH (a)-[old:FLOW]->(b)
    CREATE (b)-[:FLOW {arc: old.arc, capacity: old.capacity}]->(a)
    DELETE old
    """,
)
