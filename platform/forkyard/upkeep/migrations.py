"""Changes to stored data, each made once at start-up.

A step is recorded only after it has returned, and two processes may start at once. So every step
must be safe to repeat from any point, and on an empty site.
"""

import logging
from collections.abc import Callable

from forkyard.access import grant_expiry
from forkyard.core.catalog import Catalog
from forkyard.graph.statement import Statement
from forkyard.runs import journal
from forkyard.sandboxes import retention, usage
from forkyard.storage.store import Store
from forkyard.worlds import lessons, templates

logger = logging.getLogger(__name__)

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
    """Count the bytes of what format 1 stored, since it kept no counts."""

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


Step = Callable[[Store, Catalog], None]

STEPS: dict[str, Step] = {
    "keep_replaced_datasets": lambda store, _: templates.keep_replaced(store),
    "keep_sandboxes_of_accounts_and_seats": lambda store, _: retention.keep_all(store),
    "count_stored_bytes": lambda store, _: count_stored_bytes(store),
    "mark_unused_visitors": lambda store, _: grant_expiry.mark_unused(store, lessons.owners(store)),
}
"""In order. The registry stores the names, so never rename or reuse one."""

_DONE = Statement("migrations.done", "MATCH (m:Migration) RETURN m.name AS name")
_RECORD = Statement("migrations.record", "MERGE (:Migration {name: $name})")


def apply(store: Store, catalog: Catalog) -> None:
    done = {row["name"] for row in store.registry.read(_DONE).rows}
    for name, step in STEPS.items():
        if name not in done:
            step(store, catalog)
            store.registry.write(_RECORD, name=name)
            logger.info("Applied the migration %s", name)
