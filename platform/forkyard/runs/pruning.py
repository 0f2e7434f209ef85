"""Deleting from the journal: a sandbox's oldest runs, or all that it left there."""

from forkyard.graph.statement import Statement
from forkyard.runs import journal
from forkyard.runs.records import UNENDED
from forkyard.storage.store import Store

_SURPLUS = Statement(
    "runs.surplus",
    """
    MATCH (r:Run {sandbox: $sandbox}) WITH r WHERE coalesce($only, r.procedure) = r.procedure
    RETURN r.id AS id ORDER BY r.created_at DESC SKIP $kept
    """,
)
_FORGET = Statement(
    "runs.forget",
    """
    UNWIND $ids AS id
    CALL {
      WITH id MATCH (n:Step {run: id}) RETURN n
      UNION ALL WITH id MATCH (n:Decision {run: id}) RETURN n
      UNION ALL WITH id MATCH (n:Run {id: id}) RETURN n
    }
    DELETE n
    """,
)
_ERASE = Statement(
    "runs.erase",
    """
    CALL {
      MATCH (n:Decision {sandbox: $sandbox}) RETURN n
      UNION ALL MATCH (n:Book {sandbox: $sandbox}) RETURN n
      UNION ALL MATCH (n:Shelf {sandbox: $sandbox}) RETURN n
      UNION ALL MATCH (n:Pages {sandbox: $sandbox}) RETURN n
    }
    DELETE n
    """,
)
_WITH_TRACES = Statement(
    "runs.with_traces",
    """
    MATCH (n:Book) RETURN n.sandbox AS id
    UNION MATCH (n:Shelf) RETURN n.sandbox AS id
    UNION MATCH (n:Decision) RETURN n.sandbox AS id
    """,
)


def forget(store: Store, sandbox_id: str, kept: int, only: str | None = None) -> None:
    """Delete a sandbox's runs, with their steps and decisions, but for the newest `kept`.

    `only` limits it to the runs of one procedure.
    """
    if surplus := store.journal.read(_SURPLUS, sandbox=sandbox_id, kept=kept, only=only).rows:
        store.journal.write(_FORGET, ids=[row["id"] for row in surplus])


def forget_bytes(store: Store, sandbox_id: str, wanted: int) -> bool:
    """Delete the oldest runs that take this many bytes, or none if all together take fewer."""
    ids = []
    for run in reversed(journal.of_sandbox(store, sandbox_id)):
        if wanted > 0 and run.state not in UNENDED:
            ids.append(run.id)
            wanted -= run.properties.get("bytes", 0)
    if wanted <= 0:
        store.journal.write(_FORGET, ids=ids)
    return wanted <= 0


def erase(store: Store, sandbox_id: str) -> None:
    """Delete everything about a sandbox from the journal."""
    store.journal.write(_ERASE, sandbox=sandbox_id)
    forget(store, sandbox_id, kept=0)


def sandboxes_with_traces(store: Store) -> list[str]:
    """The ids of sandboxes that have decisions, replaced logs or a bundle's marker here."""
    return [row["id"] for row in store.journal.read(_WITH_TRACES).rows]
