"""Leases: each grant, renewal and release is one statement, which also records a refusal."""

from forkyard.kit import Row, Write
from forkyard.kit.wording import clock
from scenarios.rescue.models.changes import Claiming
from scenarios.rescue.models.requests import (
    AGENT_PREFIX,
    MAX_AGENTS,
    Claim,
    Joining,
    Release,
    Renewal,
)
from scenarios.rescue.models.wording import explained
from scenarios.rescue.queries import fragments


def say_claim(claim: Claim, result: Row) -> str:
    team, worksite, holder = claim.team, claim.worksite, result.get("holder")
    does = "leads" if claim.role == "lead" else "supports"
    return {
        "GRANTED": f"{team} {does} {worksite}, at epoch {result.get('epoch')}.",
        "HELD": f"{team} {does} {worksite} already.",
        "TAKEN": f"{team} lost {worksite} to {holder}.",
        "BUSY": f"{team} can't claim {worksite} until it releases the lease that it holds.",
        "NO_LEAD": f"{worksite} has no lead for {team} to support.",
        "AWAITING_PERSON": f"{holder} is silent at {worksite}, and only a person can reassign it.",
        "ENDED": f"{team} can't claim {worksite}: the exercise has ended.",
    }[result["outcome"]]


CLAIM = Write(
    "rescue.claim",
    Claiming,
    f"""{fragments.EXERCISE}
    MATCH (t:Team {{id: $team}})
    WITH seq, x, minute, t
    MATCH (w:Worksite {{id: $worksite}})
    WITH seq, x, minute, t, w, {fragments.WAITING} AS waiting,
         {fragments.valid_lease("t")} AS own,
         {fragments.EARLIER} AS earlier,
         [(w)<-[:OF]-(r:Reassignment) WHERE r.state = 'PENDING' AND r.team <> $team | r] AS asked
    WITH seq, x, minute, t, w, waiting, own, earlier, asked,
         [l IN earlier WHERE l.id = w.lease AND l.state = 'ACTIVE'
                         AND l.expires > minute][0] AS lead
    WITH seq, minute, t, w, waiting, own, earlier,
         CASE WHEN x.ended THEN 'ENDED'
              WHEN own.worksite = $worksite AND own.role = $role THEN 'HELD'
              WHEN own IS NOT NULL THEN 'BUSY'
              WHEN $role = 'support' THEN CASE WHEN lead IS NULL THEN 'NO_LEAD' ELSE 'GRANTED' END
              WHEN size(asked) > 0 THEN 'AWAITING_PERSON'
              WHEN lead IS NOT NULL THEN 'TAKEN'
              ELSE 'GRANTED' END AS outcome{fragments.HEARD}
    FOREACH (_ IN CASE outcome WHEN 'TAKEN' THEN [1] ELSE [] END |
      CREATE (t)-[:LOST {{minute: minute, to: w.lead}}]->(w))\
{fragments.granting("t", "$role", "$minutes", "outcome = 'GRANTED'")}
    WITH minute, t, w, outcome
    OPTIONAL MATCH (t)-[:HOLDS]->(l:Lease) WHERE l.id = t.lease AND outcome IN ['GRANTED', 'HELD']
    RETURN {{outcome: outcome, holder: w.lead, lease: l.id, epoch: l.epoch, expires: l.expires,
            arrives: l.arrives, minute: minute}} AS result
    """,
    says=say_claim,
)

_OWN = f"""{fragments.EXERCISE}
    MATCH (t:Team {{id: $team}})
    OPTIONAL MATCH (t)-[:HOLDS]->(l:Lease)-[:ON]->(w:Worksite)
    WHERE l.id = coalesce($lease, t.lease)
    WITH minute, t, l, w, {fragments.WAITING} AS waiting,
         CASE WHEN l IS NULL THEN 'UNKNOWN_LEASE'
              WHEN l.state <> 'ACTIVE' THEN 'STALE_EPOCH'"""


def say_change(asked: Release, result: Row) -> str:
    if result["outcome"] == "RENEWED":
        return f"{asked.team} renewed its lease until {clock(result['expires'])}."
    if result["outcome"] == "RELEASED":
        return f"{asked.team} released its lease."
    return f"{asked.team} was refused ({explained(result['outcome'])})."


RENEW = Write(
    "rescue.renew",
    Renewal,
    f"""{_OWN}
              WHEN l.expires <= minute THEN 'LEASE_EXPIRED'
              ELSE 'RENEWED' END AS outcome{fragments.HEARD}
    FOREACH (_ IN CASE WHEN outcome = 'RENEWED' AND l.expires < minute + $minutes
                       THEN [1] ELSE [] END |
      SET l.expires = minute + $minutes)
    RETURN {{outcome: outcome, lease: l.id, expires: l.expires}} AS result
    """,
    says=say_change,
)

RELEASE = Write(
    "rescue.release",
    Release,
    f"""{_OWN}
              ELSE 'RELEASED' END AS outcome{fragments.HEARD}
    FOREACH (_ IN CASE outcome WHEN 'RELEASED' THEN [1] ELSE [] END |
      SET l.state = 'RELEASED', l.ended = minute,
          w.lead = CASE l.role WHEN 'lead' THEN null ELSE w.lead END)
    RETURN {{outcome: outcome, lease: l.id, expires: l.expires}} AS result
    """,
    says=say_change,
)

JOIN = Write(
    "rescue.join",
    Joining,
    f"""{fragments.EXERCISE}
    WITH x, minute, [(x)-[:FIELDS]->(t:Team) | t] AS teams WHERE NOT x.ended
    WITH x, minute, teams, size([t IN teams WHERE t.agent]) AS agents
    WHERE agents < {MAX_AGENTS} AND $base IN [t IN teams | t.base]
    CREATE (x)-[:FIELDS]->(new:Team {{
      id: '{AGENT_PREFIX}' + toString(agents + 1), number: size(teams), agent: true, base: $base,
      at: $base, radio: true, heard: minute, welfare: 'green'}})
    RETURN {{team: new.id, base: $base, minute: minute}} AS result
    """,
    says=lambda _, result: f"{result['team']} joined at {result['base']}",
)
