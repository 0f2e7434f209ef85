"""Opening a case, deciding its actions, and closing it."""

from typing import Any

from forkyard.kit import Row, Statement, Write
from forkyard.kit.wording import counted
from scenarios.precedent.models.changes import Deciding, Resolving
from scenarios.precedent.models.requests import NewCase
from scenarios.precedent.queries.fragments import (
    FREE,
    GIVEN,
    HELD,
    HOLDS,
    READY,
    TAKEN,
    UNHANDLED,
    case_of,
    coverage,
    resolving,
)

_SIZES = "reduce(all = 0, party IN {} | all + party.size)"

OPEN = Write(
    "precedent.open",
    NewCase,
    f"""
    MATCH (desk:Desk {{id: 1}})
    // Every party's flight is known, or is among the new ones.
    UNWIND [party IN $parties | party.booked] + [flight IN $flights | flight.id] + ['-'] AS id
    OPTIONAL MATCH (f:Flight {{id: id}})
    WITH seq, desk, collect(DISTINCT f.id) AS known
    WITH seq, desk, known, desk.cases + 1 AS number, [flight IN $flights | flight.id] AS new
    WHERE all(party IN $parties WHERE party.booked IN known + new)
      AND size(list.dedup(new)) = size(new)
    FOREACH (flight IN [each IN $flights WHERE NOT each.id IN known] |
      CREATE (f:Flight) SET f = flight)
    CREATE (c:Case:Open {{id: 'D-' + toString(number), number: number, status: 'open', entered: seq,
      connecting: {_SIZES.format("$parties")},
      priority: {_SIZES.format("[each IN $parties WHERE each.need IS NOT NULL]")},
      {case_of("$").replace("$.", "$")}}})
    SET desk.cases = number
    WITH seq, c
    UNWIND range(0, size($parties)) AS place
    WITH seq, c, place, $parties[place] AS party
    OPTIONAL MATCH (f:Flight {{id: coalesce(party.booked, '-')}})
    FOREACH (_ IN CASE WHEN f IS NULL THEN [] ELSE [1] END |
      CREATE (c)-[:HAS]->(:Party {{number: place + 1, size: party.size, need: party.need}})
                -[:BOOKED]->(f))
    WITH DISTINCT c
    RETURN {{case: c.id}} AS result
    """,
    says=lambda case, result: f"Opened {result['case']}: {case.flight}, {case.delay} minutes late",
)

_KEY = (
    "{0}.kind + ' ' + toString(coalesce({0}.party, 0)) + ' ' + coalesce({0}.flight, '') + ' ' + "
    "toString(coalesce({0}.minutes, 0))"
)
_ROWS = f"""
    MATCH (c:Case {{id: $case}})
    WITH seq, c, [(c)<-[:ABOUT]-(earlier:Decision) | earlier.key] AS decided,
         [(c)-[:HAS]->(:Party)-[:BOOKED]->(theirs:Flight) | theirs.id] AS booked
    UNWIND range(0, size($items) - 1) AS place
    WITH seq, c, decided, booked, place, $items[place] AS item, $items[place].action AS a
    OPTIONAL MATCH (c)-[:HAS]->(p:Party {{number: coalesce(a.party, 0)}})-[:BOOKED]->(b:Flight)
    OPTIONAL MATCH (f:Flight {{id: coalesce(a.flight, '-')}})
    WITH seq, c, decided, booked, place, item, a, p, b, f, coalesce(item.instead_of, a) AS proposed,
         {GIVEN} AS given, {TAKEN} AS taken, {HOLDS} AS holds
    WITH seq, c, decided, booked,
         collect({{place: place, item: item, a: a, p: p, b: b, f: f, given: given,
                  key: {_KEY.format("proposed")},
                  free: {FREE}, held: {HELD}}}) AS rows"""
_UNDECIDED = """
        WHEN c.status <> 'open' THEN 'closed'
        WHEN row.key IN decided AND (NOT $own OR row.item.instead_of IS NOT NULL) THEN 'decided'"""
_FITS = f"""
        WHEN row.a.party IS NOT NULL AND row.p IS NULL THEN 'no_party'
        WHEN row.a.flight IS NOT NULL AND row.f IS NULL THEN 'no_flight'
        WHEN row.a.kind = 'hold' THEN CASE WHEN NOT row.f.id IN booked THEN 'not_booked'
                                           WHEN row.a.minutes <= row.held THEN 'held' END
        WHEN row.a.kind IN row.given OR size([r IN rows WHERE r.a.kind = row.a.kind
                                                         AND r.p = row.p]) > 1 THEN 'given'
        WHEN row.a.kind <> 'rebook' THEN null
        WHEN row.f = row.b OR row.f.destination <> row.b.destination THEN 'wrong_way'
        WHEN row.f.departs + row.held < {READY} THEN 'too_soon'
        WHEN row.free < reduce(all = 0, r IN [r IN rows WHERE r.a.kind = 'rebook' AND r.f = row.f]
                               | all + r.p.size) THEN 'no_seats'"""


def _faults(cases: str) -> str:
    return f"""{_ROWS}
    WITH seq, c, rows, [row IN rows | CASE{cases}
      END] AS faults"""


_NO_FAULT = "\n    WHERE all(fault IN faults WHERE fault IS NULL)"


def _recording(verdict: str, effects: str) -> str:
    return f"""{_NO_FAULT}
    UNWIND rows AS row
    WITH seq, c, row, row.item AS item, row.a AS a, row.p AS p, row.f AS f
    CREATE (d:Decision {{
      number: seq, place: row.place, case: c.id, key: row.key, title: item.title,
      verdict: {verdict},
      reason: CASE $reason WHEN '' THEN null ELSE $reason END,
      kind: a.kind, party: a.party, flight: a.flight, minutes: a.minutes,
      was_kind: item.instead_of.kind, was_party: item.instead_of.party,
      was_flight: item.instead_of.flight, was_minutes: item.instead_of.minutes}})
      -[:ABOUT]->(c){effects}
    WITH c, d, item
    UNWIND list.dedup(item.cites) + ['-'] AS id
    OPTIONAL MATCH (cited:Case {{id: id}}) WHERE cited.status = 'resolved'
    FOREACH (_ IN CASE WHEN cited IS NULL THEN [] ELSE [1] END | CREATE (d)-[:CITES]->(cited))
    WITH c, count(DISTINCT d) AS actions
    RETURN {{case: c.id, actions: actions}} AS result
    """


def _what(deciding: Deciding, result: Row) -> str:
    first, *others = deciding.items
    return f"{result['case']}: {counted(len(deciding.items), 'action') if others else first.title}"


FAULTS = Statement(
    "precedent.faults",
    f"    WITH 0 AS seq{_faults(_UNDECIDED + _FITS)}\n"
    "    RETURN faults, [row IN rows | row.free] AS free",
)

REJECT = Write(
    "precedent.reject",
    Deciding,
    _faults(_UNDECIDED) + _recording("'rejected'", ""),
    says=lambda deciding, result: f"Rejected for {_what(deciding, result)}",
    for_approval=True,
)

_VERDICT = "CASE WHEN item.instead_of IS NULL THEN 'approved' ELSE 'edited' END"
_TAKING = _recording(
    _VERDICT,
    """
    FOREACH (_ IN CASE WHEN p IS NULL THEN [] ELSE [1] END | CREATE (d)-[:FOR]->(p))
    FOREACH (_ IN CASE a.kind WHEN 'rebook' THEN [1] ELSE [] END | CREATE (p)-[:REBOOKED]->(f))
    FOREACH (_ IN CASE a.kind WHEN 'hold' THEN [1] ELSE [] END | CREATE (d)-[:HOLDS]->(f))""",
)


def _approving(name: str, guards: str, effects: str, **rest: Any) -> Write[Deciding]:
    holds = f"precedent.{name}_holds_{rest.get('version', 1)}"
    return Write(
        f"precedent.{name}",
        Deciding,
        guards + effects,
        says=lambda deciding, result: f"Approved for {_what(deciding, result)}",
        holds=Statement(holds, f"    WITH 0 AS seq{guards}{_NO_FAULT}\n    RETURN c.id"),
        for_approval=True,
        **rest,
    )


APPROVE_V1 = _approving("approve", _faults(_UNDECIDED + _FITS), _TAKING, if_rejected=REJECT)

# A meal or a hotel lapses with the move that called for it.
_STILL_CALLED_FOR = f"""{_ROWS}
    WITH seq, c, decided, booked, rows,
         [(c)<-[:ABOUT]-(past:Decision) WHERE past.verdict <> 'approved' | past.key] AS overruled
    WITH seq, c, rows, [row IN rows | CASE{_UNDECIDED}
        WHEN row.item.after IS NOT NULL AND ({_KEY.format("row.item.after")}) IN overruled
          THEN 'lapsed'{_FITS}
      END] AS faults"""
APPROVE = _approving("approve", _STILL_CALLED_FOR, _TAKING, version=2, if_rejected=REJECT)

# For one item: a party that is rebooked already moves again, or back to its own booking.
_MOVES_AGAIN = f"""{_ROWS}
    WITH seq, c, decided, rows, rows[0].p AS p
    OPTIONAL MATCH (p)-[:REBOOKED]->(present:Flight)
    WITH seq, c, rows, [row IN rows | CASE
        WHEN c.status <> 'open' THEN 'closed'
        WHEN row.key IN decided AND row.item.instead_of IS NOT NULL
             AND (row.item.instead_of.kind <> 'rebook' OR row.item.instead_of.party <> row.a.party)
          THEN 'decided'
        WHEN size(rows) > 1 OR present IS NULL OR row.a.kind <> 'rebook' THEN 'not_rebooked'
        WHEN row.f IS NULL THEN 'no_flight'
        WHEN row.f = present THEN 'on_it'
        WHEN row.f.destination <> row.b.destination THEN 'wrong_way'
        WHEN row.f.departs + row.held < {READY} THEN 'too_soon'
        WHEN row.f <> row.b AND row.free < row.p.size THEN 'no_seats'
      END] AS faults"""
REBOOK_AGAIN_FAULTS = Statement(
    "precedent.rebook_again_faults",
    f"    WITH 0 AS seq{_MOVES_AGAIN}\n    RETURN faults, [row IN rows | row.free] AS free",
)
REBOOK_AGAIN = _approving(
    "rebook_again",
    _MOVES_AGAIN,
    _recording(
        _VERDICT,
        """
    WITH seq, c, d, item, p, f, row.b AS b
    MATCH (earlier:Decision {kind: 'rebook'})-[gave:FOR]->(p)-[seat:REBOOKED]->(:Flight)
    SET earlier.replaced = true
    DELETE gave, seat
    WITH c, d, item, p, f, b
    FOREACH (_ IN CASE WHEN f = b THEN [] ELSE [1] END |
      CREATE (d)-[:FOR]->(p)-[:REBOOKED]->(f))""",
    ),
)

CLOSE = Write(
    "precedent.close",
    Resolving,
    f"""
    MATCH (desk:Desk {{id: 1}})
    // Vectors of two kinds never mix.
    WITH seq, desk WHERE desk.embedder = $embedder AND any(value IN $vector WHERE value <> 0)
    MATCH (c:Case {{id: $case}})
    WITH seq, c WHERE c.status = 'open' AND indegree(c, 'ABOUT') = $decisions{coverage("seq, c")}
    WITH seq, c, {UNHANDLED} AS unhandled
    WHERE unhandled = 0 OR $gap_reason <> ''
    REMOVE c:Open{resolving("$outcome", "$vector")},
        c.closed = seq, c.gap_reason = CASE WHEN unhandled > 0 THEN $gap_reason END
    RETURN {{case: c.id, unhandled: unhandled}} AS result
    """,
    says=lambda closing, result: f"Closed {result['case']}, scoring {closing.outcome.score} of 5",
)
