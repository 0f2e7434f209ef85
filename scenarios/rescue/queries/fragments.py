"""Clauses that several statements share. One that a released write uses must not change."""

METRES_A_MINUTE = 60

EXERCISE = """
    MATCH (x:Exercise {id: 1})
    WITH seq, x, x.minute AS minute"""

# Any message from a team ends its silence, and takes its worksite out of the queue.
HEARD = """
    FOREACH (_ IN CASE WHEN t.welfare = 'green' THEN [] ELSE [1] END |
      CREATE (t)-[:WAS_SILENT]->(:Silence {since: t.heard, until: minute}))
    FOREACH (q IN waiting | SET q.state = 'WITHDRAWN', q.decided = minute)
    SET t.heard = minute, t.welfare = 'green'"""

WAITING = "[(t)-[:AWAITS]->(q:Reassignment) WHERE q.state = 'PENDING' | q]"


def granting(team: str, role: str, minutes: str, when: str) -> str:
    """Grant `team` a lease on `w`. A lead's raises the epoch, and fences the `earlier` leases."""
    return f"""
    FOREACH (_ IN CASE WHEN {when} THEN [1] ELSE [] END |
      CREATE ({team})-[:HOLDS]->(new:Lease {{
        id: seq, team: {team}.id, worksite: w.id, role: {role}, state: 'ACTIVE',
        epoch: w.epoch + CASE {role} WHEN 'lead' THEN 1 ELSE 0 END,
        granted: minute, expires: minute + {minutes}, origin: {team}.at, metres: $metres,
        arrives: minute + ($metres + {METRES_A_MINUTE - 1}) / {METRES_A_MINUTE}}})-[:ON]->(w)
      FOREACH (old IN CASE {role} WHEN 'lead' THEN earlier ELSE [] END |
        CREATE (old)-[:FENCED_BY]->(new)
        SET old.ended = coalesce(old.ended, minute),
            old.state = CASE old.state WHEN 'ACTIVE' THEN 'FENCED' ELSE old.state END)
      FOREACH (_ IN CASE {role} WHEN 'lead' THEN [1] ELSE [] END |
        SET w.epoch = w.epoch + 1, w.lead = {team}.id, w.lease = seq)
      SET {team}.lease = seq, {team}.at = w.id)"""


EARLIER = "[(w)<-[:ON]-(old:Lease) WHERE old.epoch = w.epoch | old]"


def valid_lease(team: str) -> str:
    """An expression for the team's valid lease, or null."""
    return (
        f"[({team})-[:HOLDS]->(own:Lease) "
        "WHERE own.state = 'ACTIVE' AND own.expires > minute | own][0]"
    )
