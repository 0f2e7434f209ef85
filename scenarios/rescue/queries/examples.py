"""The console's example queries."""

from forkyard.kit import Example

EXAMPLES = [
    Example(
        "Worksites by triage and status",
        """
        MATCH (w:Worksite)
        RETURN w.triage AS triage, w.status AS status, count(w) AS worksites
        ORDER BY triage, status
        """,
    ),
    Example(
        "Teams that were heard longest ago",
        """
        MATCH (x:Exercise)-[:FIELDS]->(t:Team)
        RETURN t.id AS team, x.minute - t.heard AS silent_minutes, t.radio AS radio,
               t.welfare AS welfare
        ORDER BY silent_minutes DESC, t.number LIMIT 10
        """,
    ),
    Example(
        "Worksites that changed hands most",
        """
        MATCH (w:Worksite)
        RETURN w.id AS worksite, w.epoch AS epoch, w.status AS status, w.sector AS sector
        ORDER BY epoch DESC, w.number LIMIT 10
        """,
    ),
    Example(
        "The first teams, and all that they touch",
        """
        MATCH (t:Team) WHERE t.number <= 8
        MATCH path = (t)-[]-()
        RETURN path LIMIT 60
        """,
    ),
]
