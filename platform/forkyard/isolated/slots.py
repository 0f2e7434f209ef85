"""Limits visitors' Cypher to a few queries at once on the site, and one for each visitor."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache

from forkyard.errors import OverQuota
from forkyard.storage.store import Store

POLL_SECONDS = 0.02


class ConsoleBusy(OverQuota):
    code = "console_busy"
    detail = "Other queries kept this one waiting for too long. Send it again in a moment."
    retry_after = 5


@contextmanager
def slot_for(store: Store, owner: str, lane: str = "console", seconds: int = 0) -> Iterator[None]:
    """Wait for one of a lane's slots.

    This is separate from the tenant lock, so no write waits for a query.
    """
    config, lock = store.config, store.fair_locks.hold
    prefix, deadline = (
        f"{config.namespace}:{lane}",
        time.monotonic() + (seconds or config.console_wait_seconds),
    )
    with ExitStack() as held:
        held.enter_context(lock(f"{prefix}:of:{owner}:", 0, deadline, ConsoleBusy()))
        # Only the first in the queue looks for a slot, so that nobody is overtaken.
        with lock(f"{prefix}:line:", 0, deadline, ConsoleBusy()):
            while not any(
                _take(store, f"{prefix}:slot:{number}:", held)
                for number in range(max(config.console_at_once, 1))
            ):
                if time.monotonic() > deadline:
                    raise ConsoleBusy
                time.sleep(POLL_SECONDS)
        yield


def _take(store: Store, slot: str, held: ExitStack) -> bool:
    own = _in_this_process(slot)
    with suppress(ConsoleBusy), ExitStack() as taken:
        if own.acquire(blocking=False):
            taken.callback(own.release)
            taken.enter_context(store.fair_locks.hold(slot, 0, 0, ConsoleBusy()))
            held.push(taken.pop_all())
            return True
    return False


@cache
def _in_this_process(_slot: str) -> threading.Lock:
    """Keeps the limit within one process while Redis, and so the shared lock, is down."""
    return threading.Lock()
