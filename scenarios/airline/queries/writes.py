"""Changes to a sandbox. Delay is worked out on a fork, and written here with its cause.

`version` rises with each change, and keeps out a result that was worked out for another state.
"""

from forkyard.kit import Row, Write
from forkyard.kit.wording import counted
from scenarios.airline.models import writes
from scenarios.airline.models.requests import Noting
from scenarios.airline.models.world import describe

_GUARD = """
    MATCH (airline:Airline {id: 1}) WHERE airline.version = $version
    SET airline.version = seq
    WITH seq, airline"""

_DELAYS = """
    CALL {
      UNWIND $late AS late
      MATCH (f:Flight {id: late.flight})
      OPTIONAL MATCH (f)-[old:WAITS_FOR]->()
      SET f.delay = late.delay, f.held_by = late.held_by
      DELETE old
      RETURN count(f) AS changed
    }
    CALL {
      UNWIND [late IN $late WHERE late.waits_for IS NOT NULL] AS late
      MATCH (f:Flight {id: late.flight})
      WITH late, f
      MATCH (a:Flight {id: late.waits_for})
      CREATE (f)-[:WAITS_FOR {via: late.via, slack: late.slack}]->(a)
      RETURN count(f) AS waiting
    }"""


def _disrupted(change: writes.DisruptParameters, _: Row) -> str:
    return describe(change.kind, change.target, change.starts, change.ends)


DISRUPT = Write(
    "airline.disrupt",
    writes.DisruptParameters,
    f"""{_GUARD}
    CREATE (airline)-[:SUFFERS]->(:Disruption {{id: seq, kind: $kind, target: $target,
                                               starts: $starts, ends: $ends}})
    WITH seq{_DELAYS}
    RETURN {{id: seq, starts: $starts, ends: $ends, changed: changed}} AS result
    """,
    says=_disrupted,
)

LIFT = Write(
    "airline.lift",
    writes.LiftParameters,
    f"""
    MATCH (airline:Airline {{id: 1}})-[:SUFFERS]->(d)
    WHERE airline.version = $version AND coalesce($disruption, d.id) = d.id
    SET airline.version = seq
    DETACH DELETE d
    WITH seq, count(seq) AS lifted{_DELAYS}
    RETURN {{lifted: lifted, changed: changed}} AS result
    """,
    says=lambda _, result: f"Lifted {counted(result['lifted'], 'disruption')}",
)

SET_RULES = Write(
    "airline.set_rules",
    writes.RuleParameters,
    """
    MATCH (airline:Airline {id: 1})
    WHERE any(key IN keys($values) WHERE airline[key] <> $values[key])
    SET airline += $values, airline.version = seq
    RETURN {keys: keys($values)} AS result
    """,
    says=lambda change, _: (
        "Set "
        + ", ".join(f"{key.replace('_', ' ')} to {value:,}" for key, value in change.values.items())
    ),
)

NOTE = Write(
    "airline.note",
    Noting,
    "CREATE (:Note {id: seq, at: now, text: $text}) RETURN {id: seq} AS result",
    says=lambda note, _: f"Noted: {note.text}",
)


def _relink(kind: str, edge: str, minimum: str) -> str:
    """Hand-offs only run forward in time, so relaxing always ends."""
    return f"""
    CALL {{
      UNWIND ${kind}_links AS link
      MATCH (:Flight {{id: link.flight}})<-[old:{edge}]-()
      DELETE old
      RETURN count(link) AS {kind}_cut
    }}
    CALL {{
      WITH airline
      UNWIND [link IN ${kind}_links WHERE link.follows IS NOT NULL] AS link
      MATCH (b:Flight {{id: link.flight}})
      WITH link, b, airline.{minimum} AS minimum
      MATCH (a:Flight {{id: link.follows}})
      WHERE a.departs < b.departs OR (a.departs = b.departs AND a.id < b.id)
      WITH a, b, minimum, b.departs - a.arrives AS ground
      CREATE (a)-[:{edge} {{minimum: minimum, ground: ground, slack: ground - minimum}}]->(b)
      RETURN count(b) AS {kind}_joined
    }}"""


_RELINK = _relink("aircraft", "NEXT_LEG", "min_turn") + _relink("crew", "CREW_NEXT", "min_rest")

ADOPT = Write(
    "airline.adopt_plan",
    writes.Adoption,
    f"""{_GUARD}
    CREATE (:Plan {{id: seq, title: $title, actions: size($actions),
                   minutes_saved: $minutes_saved}})
    FOREACH (leg IN $ferries | CREATE (f:Flight) SET f = leg, f.delay = 0)
    WITH seq, airline
    CALL {{
      UNWIND $assigned AS leg
      MATCH (f:Flight {{id: leg.id}})
      SET f.status = leg.status, f.tail = leg.tail, f.crew = leg.crew
      RETURN count(f) AS reassigned
    }}{_RELINK}{_DELAYS}
    RETURN {{plan: seq, actions: size($actions), flights_reassigned: reassigned,
            ferries: size($ferries), minutes_saved: $minutes_saved}} AS result
    """,
    says=lambda plan, _: f"Approved: {plan.title}",
    for_approval=True,
)
