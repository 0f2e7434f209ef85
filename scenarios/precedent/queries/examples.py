"""The console's example queries."""

from forkyard.kit import Example

EXAMPLES = [
    Example(
        "Open cases",
        """
        MATCH (c:Case:Open)
        RETURN c.id AS id, c.flight AS flight, c.cause AS cause, c.delay AS minutes_late,
               c.passengers AS passengers
        ORDER BY c.number
        """,
    ),
    Example(
        "Outcomes by cause",
        """
        MATCH (c:Case:Resolved)
        RETURN c.cause AS cause, count(c) AS cases, round(avg(c.score)) AS mean_score
        ORDER BY cases DESC
        """,
    ),
    Example(
        "The cases most like the latest",
        """
        MATCH (latest:Resolved)
        WITH latest ORDER BY latest.number DESC LIMIT 1
        MATCH (c:Resolved) WHERE c <> latest
        RETURN latest.id AS latest, c.id AS alike, c.report AS report,
               round(1000 * vec.cosineDistance(c.vector, latest.vector)) / 1000 AS distance
        ORDER BY distance LIMIT 5
        """,
    ),
    Example(
        "An open case's parties and their flights",
        """
        MATCH (c:Case:Open)
        WITH c ORDER BY c.number LIMIT 1
        MATCH path = (c)-[:HAS]->(:Party)-[:BOOKED]->(:Flight)
        RETURN path
        """,
    ),
]
