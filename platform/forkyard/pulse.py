"""One thread for each process, which does small chores every second: renewing, flushing."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)

SECONDS = 1

Chore = Callable[[], object]


class _Pulse:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.chores: dict[object, Chore] = {}
        self._unstarted = threading.Semaphore()

    def add(self, key: object, chore: Chore) -> None:
        self.chores[key] = chore
        if self._unstarted.acquire(blocking=False):
            threading.Thread(target=self._beat, name="pulse", daemon=True).start()

    def _beat(self) -> None:
        while True:
            time.sleep(SECONDS)
            for chore in list(self.chores.values()):
                try:
                    chore()
                except Exception as error:  # noqa: BLE001 - the other chores must go on
                    logger.warning("A chore failed: %r", error)


_pulse = _Pulse()
os.register_at_fork(after_in_child=_pulse.forget)


def always(chore: Chore) -> None:
    """Until the process ends. Asking again changes nothing."""
    _pulse.add(chore, chore)


@contextmanager
def meanwhile(chore: Chore) -> Iterator[None]:
    """Work that takes under a second may never see the chore done."""
    _pulse.add(key := object(), chore)
    try:
        yield
    finally:
        _pulse.chores.pop(key, None)
