"""Leases: a worker renews one while it works, and stops when a renewal is refused."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from forkyard.errors import Unavailable

RENEW_SECONDS = 0.5


class Abandoned(Exception):
    """The run has ended elsewhere: it was cancelled, or is out of time."""


@contextmanager
def leased(renew: Callable[[], bool]) -> Iterator[Callable[[], None]]:
    """Renew in the background. Yields a function that raises once a renewal has been refused."""
    done, refused = threading.Event(), threading.Event()

    def keep_renewing() -> None:
        while not done.wait(RENEW_SECONDS):
            with suppress(Unavailable):
                if not renew():
                    refused.set()
                    return

    def checkpoint() -> None:
        if refused.is_set():
            raise Abandoned

    threading.Thread(target=keep_renewing, name="lease", daemon=True).start()
    try:
        yield checkpoint
    finally:
        done.set()
