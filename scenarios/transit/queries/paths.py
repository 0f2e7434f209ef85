"""Fastest paths on the platform layer. A trip is an origin followed by its destinations."""

from forkyard.kit import Statement

# A weight is its seconds times SECOND, plus a tie-break of at most 2^24. Tie-breaks add up to a
# second only over 1,024 edges, and sums stay exact in a double for trips of up to six days.
SECOND = 2**34


def paths_by(name: str, procedure: str) -> Statement:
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


FASTEST_PATHS = paths_by("transit.fastest_paths", "algo.SPpaths")

# A ranking bars a section's rides on its fork, and then puts them back.
REWEIGH = Statement(
    "transit.reweigh",
    "MATCH ()-[move:MOVE]->() WHERE move.link IN $links SET move.weight = move.weight + $by",
)
