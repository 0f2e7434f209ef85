"""Merges two seats, and splits them again. Each is one statement, so neither is half done.

Every node that moves stores its `first_seat`, which a split returns it to.
"""

from forkyard.access.grants import SEAT_PREFIX
from forkyard.classes import seats
from forkyard.classes.seats import Seat
from forkyard.graph.statement import Statement
from forkyard.storage.store import Store

_MERGE = Statement(
    "seats.merge",
    """
    MATCH (gone:Seat {id: $gone}) WITH gone
    MATCH (kept:Seat {id: $kept})
    WITH gone, kept WHERE gone.merged_into IS NULL AND kept.merged_into IS NULL
    UNWIND [gone.id] + coalesce(gone.merged, []) AS id
    MATCH (part:Seat {id: id})
    WITH gone, kept, collect(part) AS parts
    OPTIONAL MATCH (h:Holder {seat: $gone})
    WITH gone, kept, parts, collect(h) AS holders
    OPTIONAL MATCH (s:Sandbox {owner: $gone_owner})
    WITH gone, kept, parts, holders, collect(s) AS sandboxes
    FOREACH (n IN holders + sandboxes | SET n.first_seat = coalesce(n.first_seat, $gone))
    FOREACH (n IN holders + sandboxes | SET n.seat = $kept)
    FOREACH (s IN sandboxes | SET s.owner = $kept_owner, s.address = $kept_owner)
    FOREACH (part IN parts | SET part.merged_into = $kept, part.merged = null)
    SET kept.merged = coalesce(kept.merged, []) + [part IN parts | part.id],
        kept.joined_at = coalesce(kept.joined_at, gone.joined_at),
        kept.team = coalesce(kept.team, gone.team)
    RETURN kept.id
    """,
)
_SPLIT = Statement(
    "seats.split",
    """
    MATCH (kept:Seat {id: $recoded.id})
    UNWIND coalesce(kept.merged, []) AS id
    MATCH (part:Seat {id: id})
    WITH kept, collect(part) AS parts
    OPTIONAL MATCH (h:Holder {seat: $recoded.id})
    WITH kept, parts, [h IN collect(h) WHERE h.first_seat IS NOT NULL] AS holders
    OPTIONAL MATCH (s:Sandbox {owner: $owner})
    WITH kept, parts, holders, [s IN collect(s) WHERE s.first_seat IS NOT NULL] AS sandboxes
    WITH kept, parts, holders, sandboxes, [h IN holders | h.first_seat] AS held, timestamp() AS now
    FOREACH (n IN holders + sandboxes | SET n.seat = n.first_seat)
    FOREACH (s IN sandboxes | SET s.owner = $prefix + s.seat, s.address = $prefix + s.seat)
    FOREACH (part IN parts | SET part.merged_into = null,
      part.joined_at = coalesce(part.joined_at, CASE WHEN part.id IN held THEN now END))
    SET kept.merged = null, kept += $recoded
    """,
)


def merge(store: Store, gone: Seat, kept: Seat) -> bool:
    """False if either was removed or merged meanwhile."""
    owners = {"gone_owner": gone.owner, "kept_owner": kept.owner}
    return bool(store.registry.write(_MERGE, gone=gone.id, kept=kept.id, **owners).rows)


def split(store: Store, seat: Seat) -> None:
    """Everyone who was in the seat has seen its code, so it gets a new one."""
    recoded = seats.with_new_code(store, seat.id)
    store.registry.write(_SPLIT, recoded=recoded, owner=seat.owner, prefix=SEAT_PREFIX)
