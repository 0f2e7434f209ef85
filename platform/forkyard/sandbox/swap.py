"""Reset: putting a fresh graph under a sandbox's id, while writes may be arriving.

The registry first records the next graph. Then the old one is sealed, which fixes its last
revision, and the registry moves on. Whoever finds a swap begun finishes it, so a crash between
the steps blocks nobody.
"""

from forkyard.graph.errors import GraphMissing
from forkyard.graph.statement import Statement
from forkyard.sandbox import log, pool
from forkyard.sandbox.idempotency import Once
from forkyard.sandbox.sandbox import Sandbox
from forkyard.sandbox.store import Store

KEYS_KEPT = 20

_BEGIN = Statement(
    "sandboxes.begin_swap",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s, coalesce(s.swap_keys, []) AS keys
    WHERE s.graph = $graph AND s.next_graph IS NULL AND NOT $key IN keys
    SET s.next_graph = $next_graph, s.swap_keys = [$key] + keys[0..$kept]
    RETURN s.id
    """,
)
_FINISH = Statement(
    "sandboxes.finish_swap",
    """
    MATCH (s:Sandbox {id: $id})
    WITH s, s.next_graph AS next_graph WHERE s.graph = $graph AND next_graph IS NOT NULL
    SET s.graph = next_graph, s.next_graph = null, s.base = $base, s.era = $base,
        s.digest = $digest, s.digest_revision = $base
    """,
)


def reset(store: Store, sandbox: Sandbox, once: Once) -> None:
    """Return to the template. Two resets at the same moment count as one."""
    fresh = pool.take(store, sandbox.template)
    begun = store.registry.write(
        _BEGIN,
        id=sandbox.id,
        graph=sandbox.graph.name,
        next_graph=fresh.name,
        key=once.key,
        kept=KEYS_KEPT,
    )
    if begun.rows:
        finish(store, sandbox)
    else:
        pool.offer(store, sandbox.template, fresh)


def finish(store: Store, sandbox: Sandbox) -> None:
    try:
        length = log.seal(sandbox.graph)
    except GraphMissing:
        # Someone else finished first, or the graph is lost. No log is longer than this.
        length = store.config.events_per_sandbox
    store.registry.write(
        _FINISH,
        id=sandbox.id,
        graph=sandbox.graph.name,
        base=sandbox.base + length + 1,
        digest=sandbox.template.digest,
    )
    sandbox.graph.delete()
