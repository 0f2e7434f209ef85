"""Changes to stored data, each made once at start-up.

A step is recorded only after it has returned, and two processes may start at once. So every step
must be safe to repeat from any point, and on an empty site.
"""

import logging
from collections.abc import Callable

from forkyard.access import grant_expiry
from forkyard.core.catalog import Catalog
from forkyard.graph.statement import Statement
from forkyard.sandboxes import retention
from forkyard.storage.store import Store
from forkyard.upkeep.byte_counts import count_stored_bytes
from forkyard.worlds import lessons, templates

logger = logging.getLogger(__name__)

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
