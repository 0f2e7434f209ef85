"""Statements that propagate delay to a fixpoint on a fork."""

from forkyard.kit import Statement

# A turn that was published shorter than the minimum absorbs no delay, and adds none.
ABSORBED = "CASE WHEN e.slack > 0 THEN e.slack ELSE 0 END"
# The least delay from <from> on that no hold forbids. One pass will do, since holds are in order.
_SETTLED = (
    "reduce(d = <from>, h IN coalesce(<holds>, []) | "
    "CASE WHEN h[0] <= d AND d < h[1] THEN h[1] ELSE d END)"
)

# Relaxing only ever raises a delay, so each pass starts from the schedule.
RESET = Statement(
    "airline.reset",
    """
    MATCH (f:Flight) WHERE f.delay > 0 OR f.holds IS NOT NULL
    SET f.delay = 0, f.own = null, f.holds = null, f.wave = null
    """,
)

# A hold is a range of delays that would put a flight's movement inside a disruption's window.
HOLD = Statement(
    "airline.hold",
    f"""
    MATCH (d:Disruption)
    WITH collect(d) AS disruptions, collect(d.target) AS targets
    MATCH (f:Flight)
    WHERE f.status = 'scheduled' AND (f.origin IN targets OR f.destination IN targets
                                      OR f.tail IN targets OR f.id IN targets)
    UNWIND disruptions AS d
    WITH f, d, CASE
      WHEN d.kind = 'flight' AND d.target = f.id THEN f.departs
      WHEN d.kind = 'aircraft' AND d.target = f.tail THEN f.departs
      WHEN d.kind = 'airport' AND d.target = f.origin THEN f.departs
      WHEN d.kind = 'airport' AND d.target = f.destination THEN f.arrives END AS moves
    WHERE moves < d.ends
    WITH f, d.starts - moves AS least, d.ends - moves AS until, d.id AS id
    ORDER BY least, id
    WITH f, collect([least, until, id]) AS holds
    WITH f, holds, {_SETTLED.replace("<from>", "0").replace("<holds>", "holds")} AS own
    SET f.holds = holds, f.own = own, f.delay = own, f.wave = CASE WHEN own > 0 THEN 1 END
    RETURN count(f.wave) AS changed
    """,
)

# A flight waits for both its aircraft and its crew, so it takes the worse of the two.
RELAX = Statement(
    "airline.relax",
    f"""
    MATCH (a:Flight) WHERE a.wave = $wave
    MATCH (a)-[e:NEXT_LEG|CREW_NEXT]->(b)
    WITH b, max(a.delay - {ABSORBED}) AS passed
    WHERE passed > b.delay
    SET b.delay = {_SETTLED.replace("<from>", "passed").replace("<holds>", "b.holds")},
        b.wave = $wave + 1
    RETURN count(b) AS changed
    """,
)

# On a tie the aircraft binds. A flight that its own hold explains waits for no other.
CAUSES = Statement(
    "airline.causes",
    f"""
    MATCH (b:Flight) WHERE b.delay > 0
    OPTIONAL MATCH (a)-[e:NEXT_LEG|CREW_NEXT]->(b)
    WITH b, a, e, a.delay - {ABSORBED} AS passed, type(e) AS edge
    ORDER BY passed DESC, edge DESC
    WITH b, collect([a.id, CASE edge WHEN 'NEXT_LEG' THEN 'aircraft' ELSE 'crew' END,
                     e.slack, passed])[0] AS worst
    WITH b, CASE WHEN b.delay > coalesce(b.own, 0) THEN worst ELSE [null, null, null, 0] END AS by
    RETURN b.id AS flight, b.delay AS delay, by[0] AS waits_for, by[1] AS via, by[2] AS slack,
           CASE WHEN b.delay > by[3] THEN [h IN b.holds WHERE h[1] = b.delay | h[2]][0] END
             AS held_by
    ORDER BY flight
    """,
)

# Every hand-off is probed at once: a spill is [its inbound, its outbound, minutes still carried].
_SPILL = f"""
    MATCH (a)-[e:NEXT_LEG|CREW_NEXT]->(b)
    WITH a, b, min({ABSORBED}) AS absorbed"""
PROBE = Statement(
    "airline.probe",
    f"""{_SPILL}
    WHERE absorbed < $minutes
    WITH b, collect([a.id, b.id, $minutes - absorbed]) AS spills
    SET b.fresh = spills, b.spills = spills, b.wave = 1
    RETURN count(b) AS changed
    """,
)
SPREAD = Statement(
    "airline.spread",
    f"""
    MATCH (a:Flight) WHERE a.wave = $wave{_SPILL}
    UNWIND a.fresh AS spill
    WITH b, spill[0] AS inbound, spill[1] AS outbound, max(spill[2] - absorbed) AS minutes
    WHERE minutes > 0
    WITH b, collect([inbound, outbound, minutes]) AS spills
    SET b.fresh = spills, b.spills = b.spills + spills, b.wave = $wave + 1
    RETURN count(b) AS changed
    """,
)
FRAGILE = Statement(
    "airline.fragile",
    """
    MATCH (f:Flight)
    UNWIND f.spills AS spill
    WITH spill[0] AS inbound, spill[1] AS outbound, f, max(spill[2]) AS minutes
    WITH inbound, outbound, count(f) AS flights, toInteger(sum(minutes)) AS minutes
    ORDER BY minutes DESC, inbound, outbound LIMIT $most
    MATCH (a:Flight {id: inbound})-[e:NEXT_LEG|CREW_NEXT]->(b) WHERE b.id = outbound
    RETURN inbound, outbound, b.origin AS airport, min(e.slack) AS slack, flights, minutes,
           CASE WHEN count(e) > 1 THEN 'both' WHEN max(type(e)) = 'NEXT_LEG' THEN 'aircraft'
                ELSE 'crew' END AS via
    ORDER BY minutes DESC, inbound, outbound
    """,
)
