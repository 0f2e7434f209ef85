"""Fastest paths on the platform layer. A trip is an origin followed by its destinations."""

from forkyard.kit import Statement

# A weight is its seconds times SECOND, plus a tie-break of at most 2^24. Tie-breaks add up to a
# second only over 1,024 edges, and sums stay exact in a double for trips of up to six days.
SECOND = 2**34


def _paths(name: str, procedure: str) -> Statement:
    # No maxLen or maxCost: either one makes algo.SPpaths enumerate paths, with no time limit.
    return Statement(
        name,
        f"""
        UNWIND $trips AS trip
        MATCH (a:Station {{id: trip[0]}})
        UNWIND trip[1..] AS destination
        MATCH (b:Station {{id: destination}})
        CALL {procedure}({{sourceNode: a, targetNode: b, relTypes: ['MOVE'], weightProp: 'weight'}})
        YIELD path, pathWeight
        WITH a, b, pathWeight, relationships(path) AS moves
        RETURN a.id AS origin, b.id AS destination, toInteger(pathWeight) AS weight,
               reduce(total = 0, move IN moves | total + move.weight) AS summed,
               toJSON([move IN moves WHERE move.link IS NOT NULL | move.link]) AS links
        """,
    )


FASTEST_PATHS = _paths("transit.fastest_paths", "algo.SPpaths")

# A contraction hierarchy gives the same paths. Building one is a write, so only forks have one.
INDEX_MOVES = Statement("transit.index_moves", "CREATE CCH INDEX FOR ()-[m:MOVE]->() ON (m.weight)")
INDEXED_PATHS = _paths("transit.indexed_paths", "db.idx.cch.query")
