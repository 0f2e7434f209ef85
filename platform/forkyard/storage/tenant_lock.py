"""The lock that lets a tenant do one heavy thing at a time, across all processes.

Inside FalkorDB, a write that waits for a slow read of its graph holds the lock of the whole server,
so it must wait here instead. This also keeps one tenant from taking all of the engine's threads.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from forkyard.errors import OverQuota
from forkyard.graph.fair_lock import Count
from forkyard.storage.store import Store

_held_for: ContextVar[str | None] = ContextVar("tenant_lock", default=None)


class TooMuchAtOnce(OverQuota):
    def __init__(self, seconds: int) -> None:
        detail = f"Your earlier requests kept this one waiting for {seconds} s. Send fewer at once."
        super().__init__(detail, code="too_much_at_once", retry_after=5)


@contextmanager
def tenant_lock(store: Store, owner: str, counts: Sequence[Count] = ()) -> Iterator[None]:
    """Hold the owner's lock. It is reentrant. Don't enter a sandbox while holding it."""
    if _held_for.get() == owner:
        if counts:
            store.fair_locks.count(counts)
        yield
        return
    seconds = store.config.turn_wait_seconds
    prefix = f"{store.config.namespace}:turns:{owner}:"
    with store.fair_locks.hold(
        prefix, 0, time.monotonic() + seconds, TooMuchAtOnce(seconds), counts, confirm_release=False
    ):
        token = _held_for.set(owner)
        try:
            yield
        finally:
            _held_for.reset(token)
