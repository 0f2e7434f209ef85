"""Keeps the later pages of an agent's long results, so that reading on never repeats a call."""

from typing import Any

from forkyard.core.caller import Caller
from forkyard.errors import NotFound
from forkyard.graph.statement import Statement
from forkyard.sandboxes.permissions import Right, authorise
from forkyard.sandboxes.usage import bytes_of
from forkyard.storage.packing import pack, unpack
from forkyard.storage.store import Store, is_id, new_id

_KEEP = Statement(
    "result_pages.keep",
    """
    CREATE (p:Pages {until: timestamp() + $lifetime_ms}) SET p += $pages
    WITH p
    MATCH (other:Pages {sandbox: $pages.sandbox}) WITH p, other WHERE other <> p
    RETURN other.id AS id, other.bytes AS bytes ORDER BY other.until DESC
    """,
)
_FIND = Statement(
    "result_pages.find",
    """
    MATCH (p:Pages {sandbox: $sandbox}) WITH p WHERE p.id = $id AND p.until > timestamp()
    RETURN p.packed AS packed
    """,
)
_DROP = Statement(
    "result_pages.drop", "MATCH (p:Pages {sandbox: $sandbox}) WITH p WHERE p.id IN $ids DELETE p"
)
_EXPIRED = Statement(
    "result_pages.expired",
    "MATCH (p:Pages) WHERE p.until <= $now RETURN p.sandbox AS sandbox, collect(p.id) AS ids",
)


class PagesGone(NotFound):
    code = "unknown_result"
    detail = (
        "There is no such result, or its pages are no longer kept. Call its tool again, unless "
        "that writes: get_run and get_step give a run's results again."
    )


def keep_pages(store: Store, sandbox_id: str, pages: list[Any]) -> str:
    """Return their id. The sandbox's oldest results make way, past `mcp_page_bytes`."""
    result_id = new_id()
    stored = {"id": result_id, "sandbox": sandbox_id, "packed": pack(pages)}
    total, lifetime_ms = bytes_of(stored), store.config.mcp_page_seconds * 1000
    earlier = store.journal.write(_KEEP, pages=stored | {"bytes": total}, lifetime_ms=lifetime_ms)
    surplus = []
    for row in earlier.rows:
        total += row["bytes"]
        if total > store.config.mcp_page_bytes:
            surplus.append(row["id"])
    if surplus:
        store.journal.write(_DROP, sandbox=sandbox_id, ids=surplus)
    return result_id


def read_pages(caller: Caller, sandbox_id: str, result_id: str) -> list[Any]:
    sandbox = authorise(caller.store, caller.grant, sandbox_id, Right.READ)
    caller.count_action(sandbox.actions_per_minute)
    journal = caller.store.journal
    row = journal.read(_FIND, sandbox=sandbox_id, id=result_id).first if is_id(result_id) else None
    if row is None:
        raise PagesGone
    pages: list[Any] = unpack(row["packed"])
    return pages


def expire(store: Store, now: int) -> None:
    for row in store.journal.read(_EXPIRED, now=now).rows:
        store.journal.write(_DROP, **row)
