"""Max flow, on a scratch graph: algo.maxFlow takes one type of edge, and no parallel ones."""

from forkyard.kit import Statement

# An arc is [start, end, capacity], with its ends given as positions in $places.
BUILD = Statement(
    "transit.build_flow_network",
    """
    UNWIND $places AS id
    CREATE (place:Place {id: id})
    WITH collect(place) AS places
    UNWIND [arc IN $arcs | [places[arc[0]], places[arc[1]], arc[2]]] AS arc
    WITH arc[0] AS a, arc[1] AS b, arc[2] AS capacity
    CREATE (a)-[:FLOW {capacity: capacity}]->(b)
    """,
)

MAX_FLOW = Statement(
    "transit.max_flow",
    """
    MATCH (source:Place {id: $source}), (sink:Place {id: $sink})
    CALL algo.maxFlow({sourceNodes: [source], targetNodes: [sink],
                       relationshipTypes: ['FLOW'], capacityProperty: 'capacity'})
    YIELD maxFlow, edges, edgeFlows
    RETURN maxFlow AS value, [e IN edges | [startNode(e).id, endNode(e).id]] AS arcs,
           edgeFlows AS flows
    """,
)
