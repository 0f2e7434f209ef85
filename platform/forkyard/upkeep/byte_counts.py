"""Counting the bytes of what format 1 stored, which kept no counts."""

from forkyard.graph.statement import Statement
from forkyard.runs import journal
from forkyard.sandboxes import usage
from forkyard.storage.store import Store

# Runs take about twice as much in the journal as in a bundle. Waking counts them exactly.
PACKING_FACTOR = 2

_SHARES = Statement(
    "first_count.shares",
    """
    MATCH (g:Grant) WHERE g.bundle IS NOT NULL AND g.bytes IS NULL
    RETURN g.id AS id, g.bundle AS bundle LIMIT 500
    """,
)
_SET_SHARES = Statement(
    "first_count.set_shares",
    "UNWIND $rows AS row MATCH (g:Grant {id: row.id}) SET g.bytes = row.bytes",
)
_SANDBOXES = Statement(
    "first_count.sandboxes",
    """
    MATCH (s:Sandbox) WHERE s.share_bytes IS NULL
    RETURN s.id AS id, s.bundle AS bundle, s.kept AS kept LIMIT 500
    """,
)
_SET_SANDBOXES = Statement(
    "first_count.set_sandboxes",
    """
    UNWIND $rows AS row MATCH (s:Sandbox {id: row.id})
    OPTIONAL MATCH (g:Grant {sandbox: row.id})
    WITH s, row, sum(g.bytes) AS shares
    SET s.share_bytes = toInteger(shares), s.world_bytes = coalesce(s.world_bytes, row.bytes)
    """,
)


def count_stored_bytes(store: Store) -> None:
    def size(name: str | None) -> int:
        return len(store.files.read(name) or b"") if name else 0

    journal.count_bytes(store)
    while shares := store.registry.read(_SHARES).rows:
        rows = [{"id": row["id"], "bytes": size(row["bundle"])} for row in shares]
        store.registry.write(_SET_SHARES, rows=rows)
    while found := store.registry.read(_SANDBOXES).rows:
        for row in found:
            if not row["bundle"] or row["kept"] not in (None, "[]"):
                usage.recount(store, row["id"])
        rows = [{"id": row["id"], "bytes": PACKING_FACTOR * size(row["bundle"])} for row in found]
        store.registry.write(_SET_SANDBOXES, rows=rows)
