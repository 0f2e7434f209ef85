"""Keeps the site's downtime from counting toward any expiry.

The reaper records the time in each round. A longer silence is stored as an outage, and the
deadlines that are stored with sandboxes move on by its length. Other deadlines, such as those in
MongoDB or in a signed link, are compared with the stored outages when they are checked.
"""

import json
from typing import NamedTuple

from forkyard.graph.statement import Statement
from forkyard.storage.store import Store

OUTAGES_KEPT = 1000
MIN_OUTAGE_MS = 5000

_CLOCK = Statement(
    "downtime.clock",
    """
    OPTIONAL MATCH (c:Clock) WITH c, timestamp() AS now
    RETURN c.alive_at AS alive_at, coalesce(c.pending, false) AS pending, now
    """,
)
# Format 1 has no Clock, so the latest use of anything stands in for it.
_LAST_USE = Statement(
    "downtime.last_use",
    """
    CALL {
      MATCH (n:Sandbox) RETURN n.used_at AS at
      UNION ALL MATCH (n:Grant) RETURN n.used_at AS at
    }
    RETURN max(at) AS at
    """,
)
_ALIVE = Statement("downtime.alive", "MERGE (c:Clock) SET c.alive_at = $at")
_RECORD = Statement(
    "downtime.record",
    """
    MERGE (c:Clock)
    WITH c WHERE coalesce(c.alive_at, 0) = coalesce($seen, 0)
    SET c.alive_at = $end, c.pending = true
    CREATE (:Outage {start: $start, end: $end, pending: true})
    WITH c MATCH (s:Sandbox) WITH s WHERE s.expires_at > $start
    SET s.expires_at = s.expires_at + $end
                       - CASE WHEN s.used_at > $start THEN s.used_at ELSE $start END,
        s.ends_at = s.ends_at + $end - $start
    """,
)
_OUTAGES = Statement(
    "downtime.outages",
    """
    MATCH (o:Outage) WHERE o.end > $since AND (o.pending OR NOT $pending)
    RETURN o.start AS start, o.end AS end ORDER BY start
    """,
)
# What can be undone is in two graphs. `moved_for` makes each step safe to repeat.
_MOVE_UNDO_STORE = Statement(
    "downtime.move_shelf",
    """
    MATCH (k:Shelf) WITH k WHERE k.until > $start AND coalesce(k.moved_for, 0) < $end
    SET k.until = k.until + $end - $start, k.moved_for = $end
    """,
)
_KEPT = Statement(
    "downtime.kept",
    """
    MATCH (s:Sandbox) WITH s WHERE s.kept <> '[]' AND coalesce(s.moved_for, 0) < $end
    RETURN s.id AS id, s.kept AS kept
    """,
)
_MOVE_KEPT = Statement(
    "downtime.move_kept",
    """
    UNWIND $rows AS row MATCH (s:Sandbox {id: row.id})
    WITH s, row WHERE s.kept = row.kept AND coalesce(s.moved_for, 0) < $end
    SET s.kept = row.moved, s.moved_for = $end
    """,
)
_DONE = Statement(
    "downtime.done",
    f"""
    MATCH (o:Outage) WHERE o.pending AND o.end <= $end SET o.pending = false
    WITH count(o) AS done MATCH (c:Clock) SET c.pending = false
    WITH c MATCH (o:Outage) WITH o ORDER BY o.end DESC SKIP {OUTAGES_KEPT} DELETE o
    """,
)


class Outage(NamedTuple):
    start: int
    end: int


def catch_up(store: Store) -> None:
    """Record that the site is up, and any outage before now. Call it before expiring anything."""
    clock = store.registry.read(_CLOCK).rows[0]
    if outage := _unrecorded(store, clock["alive_at"], clock["now"]):
        store.registry.write(_RECORD, seen=clock["alive_at"], **outage._asdict())
    else:
        note_alive(store, clock["now"])
    if outage or clock["pending"]:
        for row in store.registry.read(_OUTAGES, since=0, pending=True).rows:
            _move_undo_deadlines(store, Outage(**row))


def note_alive(store: Store, at_ms: int) -> None:
    store.registry.write(_ALIVE, at=at_ms)


def extended(store: Store, issued_ms: int, deadline_ms: int) -> int:
    """A deadline that was set at `issued_ms`, moved on by the outages that came before it."""
    for start, end in _outages(store, issued_ms):
        if start < deadline_ms:
            deadline_ms += end - max(start, issued_ms)
    return deadline_ms


def has_passed(store: Store, issued_ms: int, deadline_ms: int) -> bool:
    now = store.server.now()
    return now >= deadline_ms and now >= extended(store, issued_ms, deadline_ms)


def uptime_start(store: Store, now: int, lifetime_ms: int) -> int:
    """The moment since which the site has been up for `lifetime_ms` in all."""
    moment = now - lifetime_ms
    for start, end in reversed(_outages(store, 0)):
        if end > moment:
            moment -= min(end, now) - min(start, now)
    return moment


def _outages(store: Store, since: int) -> list[Outage]:
    """The outages, oldest first, including one that the reaper has not recorded yet."""
    clock = store.registry.read(_CLOCK).rows[0]
    found = [
        Outage(**row) for row in store.registry.read(_OUTAGES, since=since, pending=False).rows
    ]
    latest = _unrecorded(store, clock["alive_at"], clock["now"])
    if latest and not (found and found[-1].end > latest.start):
        found.append(latest)
    return found


def is_overdue(store: Store, silence_ms: int) -> bool:
    """Whether the reaper has been silent for long enough to count as an outage."""
    return silence_ms > max(2000 * store.config.reap_seconds, MIN_OUTAGE_MS)


def _unrecorded(store: Store, alive_at: int | None, now: int) -> Outage | None:
    start = alive_at or store.registry.read(_LAST_USE).rows[0]["at"]
    return Outage(start, now) if start and is_overdue(store, now - start) else None


def _move_undo_deadlines(store: Store, outage: Outage) -> None:
    start, end = outage
    store.journal.write(_MOVE_UNDO_STORE, start=start, end=end)
    rows = []
    for row in store.registry.read(_KEPT, end=end).rows:
        logs = json.loads(row["kept"])
        affected = [each for each in logs if each["kept_at"] <= end and start < each["until"]]
        for each in affected:
            each["until"] += end - start
        if affected:
            rows.append(row | {"moved": json.dumps(logs)})
    store.registry.write(_MOVE_KEPT, rows=rows, end=end)
    store.registry.write(_DONE, end=end)
