"""Reads of the sandbox's present state."""

from forkyard.kit import Statement

WORKSITES = Statement(
    "rescue.worksites", "MATCH (w:Worksite) RETURN properties(w) AS worksite ORDER BY w.number"
)
NAMES = Statement(
    "rescue.names",
    """
    MATCH (t:Team)
    WITH collect(t.id) AS teams
    MATCH (w:Worksite)
    RETURN teams, collect(w.id) AS worksites
    """,
)
WORKSITE = Statement(
    "rescue.worksite",
    "MATCH (w:Worksite {id: $id}) RETURN w.status AS status, w.live AS live, w.lead AS lead, "
    "w.set_by AS set_by",
)
TEAMS = Statement(
    "rescue.teams",
    """
    MATCH (t:Team)
    OPTIONAL MATCH (t)-[:HOLDS]->(l:Lease) WHERE l.id = t.lease
    RETURN properties(t) AS team, properties(l) AS lease ORDER BY t.number
    """,
)
LEASES = Statement("rescue.leases", "MATCH (l:Lease) RETURN properties(l) AS lease ORDER BY l.id")
# A worksite's count comes from its lead, or from word that a person took up.
ALERTS = Statement(
    "rescue.alerts",
    """
    MATCH (a:Alert {state: 'OPEN'})-[:AT]->(w:Worksite)
    WITH a, w, [(w)<-[:AT]-(past:Alert) WHERE past.state = 'RETRIAGED' | past.word] AS taken_up
    MATCH (word:Observation {id: a.word})
    OPTIONAL MATCH (w)<-[:ABOUT]-(o:Observation)
    WHERE o.live = w.live AND (o.fence IS NULL OR o.id IN taken_up)
    WITH a, word, o ORDER BY o.number
    WITH a, word, collect(o)[-1] AS counted
    RETURN properties(a) AS alert, properties(word) AS reported, properties(counted) AS on_record
    ORDER BY a.id
    """,
)
QUEUE = Statement(
    "rescue.queue",
    "MATCH (q:Reassignment {state: 'PENDING'}) RETURN properties(q) AS waiting ORDER BY q.id",
)

SHOWN = """
    OPTIONAL MATCH (o)-[:CONFLICTS_WITH]->(other:Observation)
    RETURN properties(o) AS report, other.id AS conflicts_with"""

REPORTS = Statement(
    "rescue.reports",
    f"""
    MATCH (o:Observation) WHERE o.arrived <= $minute
    WITH o ORDER BY o.number DESC LIMIT $most{SHOWN} ORDER BY o.number DESC
    """,
)
REPORT = Statement("rescue.one_report", f"    MATCH (o:Observation {{id: $id}}){SHOWN}")
LAST_REPORTS = Statement(
    "rescue.last_reports",
    """
    MATCH (t:Team) WHERE t.last IS NOT NULL
    MATCH (o:Observation {id: t.last})
    RETURN properties(o) AS report ORDER BY t.number
    """,
)
STORED = Statement("rescue.stored", "MATCH (o:Observation) RETURN count(o) AS reports")
REFUSED = Statement(
    "rescue.refused",
    "MATCH (r:RejectedWrite) RETURN r.reason AS reason, count(r) AS writes ORDER BY reason",
)
CONFLICTS = Statement(
    "rescue.conflicts", "MATCH ()-[c:CONFLICTS_WITH]->() RETURN count(c) AS conflicts"
)
MESSAGES = Statement("rescue.messages", "MATCH (o:Observation) RETURN o.message AS marker")
FATE = Statement(
    "rescue.fate",
    """
    OPTIONAL MATCH (o:Observation {id: $id})
    RETURN count(o) AS kept, sum(indegree(o, 'EVIDENCE')) AS alerts
    """,
)

LAST_FENCED = Statement(
    "rescue.last_fenced",
    "MATCH (o:Observation) WHERE o.fence IS NOT NULL "
    "RETURN o.id AS id ORDER BY o.number DESC LIMIT 1",
)
# Each lease is fenced by one other, so there is one path, however long.
WHY = Statement(
    "rescue.why",
    """
    MATCH (o:Observation {id: $id})-[:ABOUT]->(w:Worksite)
    OPTIONAL MATCH (o)-[:CAUSED]->(r:RejectedWrite)
    OPTIONAL MATCH (o)<-[:REPORTED]-(:Team)-[:HOLDS]->(used:Lease {id: o.lease, worksite: w.id})
    OPTIONAL MATCH chain = (used)-[:FENCED_BY*0..]->(last:Lease) WHERE last.epoch = w.epoch
    OPTIONAL MATCH (w)<-[:ON]-(current:Lease {id: w.lease, state: 'ACTIVE'})<-[:HOLDS]-(t:Team)
    RETURN r.reason AS reason, [l IN nodes(chain) | properties(l)] AS leases,
           properties(current) AS current, t.id AS holder
    """,
)
