"""One background thread per process, which runs small tasks every second."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)

SECONDS = 1

Task = Callable[[], object]


class _Scheduler:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.tasks: dict[object, Task] = {}
        self._unstarted = threading.Semaphore()

    def add(self, key: object, task: Task) -> None:
        self.tasks[key] = task
        if self._unstarted.acquire(blocking=False):
            threading.Thread(target=self._loop, name="periodic", daemon=True).start()

    def _loop(self) -> None:
        while True:
            time.sleep(SECONDS)
            for task in list(self.tasks.values()):
                try:
                    task()
                except Exception as error:  # noqa: BLE001 - the other tasks must go on
                    logger.warning("A periodic task failed: %r", error)


_scheduler = _Scheduler()
os.register_at_fork(after_in_child=_scheduler.reset)


def run_forever(task: Task) -> None:
    """Run the task every second until the process ends. Adding it twice changes nothing."""
    _scheduler.add(task, task)


@contextmanager
def running(task: Task) -> Iterator[None]:
    """Run the task every second while the block lasts. A short block may never see it run."""
    _scheduler.add(key := object(), task)
    try:
        yield
    finally:
        _scheduler.tasks.pop(key, None)
