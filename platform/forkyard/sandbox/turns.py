"""A tenant does one heavy thing at a time.

A write that waits for a slow read of its graph holds the lock of the whole server, so it must
wait out here. Turns also keep one tenant from taking every thread of the engine.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from forkyard.errors import OverQuota
from forkyard.sandbox.store import Store

_mine: ContextVar[str | None] = ContextVar("turn", default=None)


class TooMuchAtOnce(OverQuota):
    def __init__(self, seconds: int) -> None:
        detail = f"Your earlier requests kept this one waiting for {seconds} s. Send fewer at once."
        super().__init__(detail, code="too_much_at_once", retry_after=5)


@contextmanager
def turn_of(store: Store, owner: str) -> Iterator[None]:
    """Work inside a turn may ask for it again, but must not go through the door."""
    if _mine.get() == owner:
        yield
        return
    seconds = store.config.turn_wait_seconds
    prefix = f"{store.config.namespace}:turns:{owner}:"
    with store.fair_locks.hold(prefix, 0, time.monotonic() + seconds, TooMuchAtOnce(seconds)):
        token = _mine.set(owner)
        try:
            yield
        finally:
            _mine.reset(token)
