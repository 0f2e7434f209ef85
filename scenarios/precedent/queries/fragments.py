"""Clauses that several statements share. One that a released write uses must not change.

Free seats, holds and coverage are never stored. Each is worked out from the approved decisions.
"""

from scenarios.precedent.schema.dataset import NEXT_MORNING, TRANSFER_MINUTES

READY = f"c.due + c.delay + {TRANSFER_MINUTES}"
TAKEN = "[(f)<-[:REBOOKED]-(rebooked:Party) | rebooked.size]"
HOLDS = "[(f)<-[:HOLDS]-(holding:Decision) | holding.minutes]"
GIVEN = "[(p)<-[:FOR]-(giving:Decision) | giving.kind]"
FREE = "f.seats - reduce(all = 0, size IN taken | all + size)"
HELD = "reduce(most = 0, minutes IN holds | CASE WHEN minutes > most THEN minutes ELSE most END)"


def coverage(kept: str) -> str:
    """A row for each party `p` of the case `c`, or one with none. `f` is its flight now."""
    return f"""
    OPTIONAL MATCH (c)-[:HAS]->(p:Party)-[:BOOKED]->(b:Flight)
    OPTIONAL MATCH (p)-[:REBOOKED]->(moved:Flight)
    WITH {kept}, p, b, coalesce(moved, b) AS f
    OPTIONAL MATCH (f)<-[:HOLDS]-(holding:Decision)
    WITH {kept}, p, b, f, f.departs + coalesce(max(holding.minutes), 0) AS departs
    OPTIONAL MATCH (p)<-[:FOR]-(giving:Decision)
    WITH {kept}, p, b, f, departs, {READY} AS ready, collect(giving.kind) AS given
    WITH {kept}, p, b, f, departs, ready, given,
         CASE WHEN departs < ready THEN ['travel'] ELSE [] END +
         CASE WHEN f <> b AND departs >= {NEXT_MORNING} AND ready < {NEXT_MORNING}
                   AND NOT 'hotel' IN given THEN ['hotel'] ELSE [] END +
         CASE WHEN p.need IS NOT NULL AND NOT 'priority' IN given
              THEN ['priority'] ELSE [] END AS lacks"""


UNHANDLED = "toInteger(sum(CASE WHEN size(lacks) > 0 THEN p.size ELSE 0 END))"


def case_of(row: str) -> str:
    """The properties that every case has."""
    names = "reference", "flight", "cause", "report", "due", "delay", "passengers"
    return ", ".join(f"{name}: {row}.{name}" for name in names)


def resolving(outcome: str, vector: str) -> str:
    """The label puts the case into the vector index, at once."""
    return f"""
    SET c:Resolved, c.status = 'resolved', c.vector = vecf32({vector}),
        c.score = {outcome}.score, c.note = {outcome}.note, c.simulated = {outcome}.simulated,
        c.final_delay = {outcome}.final_delay, c.stranded_minutes = {outcome}.stranded_minutes,
        c.tried = [each IN {outcome}.tried | [each.kind, each.passengers, each.worked]]"""


SHOWN = """c {.id, .reference, .status, .flight, .cause, .report, .due, .delay, .passengers,
              .connecting, .priority, .closed, .gap_reason, .score, .note, .simulated,
              .final_delay, .stranded_minutes, .tried}"""
"""These are all the properties of a case that answers show, so not its vector."""
