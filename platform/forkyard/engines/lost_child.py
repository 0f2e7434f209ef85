"""Ends a FalkorDB that waits for a forked child which is gone, so that it is restarted.

GRAPH.COPY forks off the main thread. Very rarely the child ends, and the main thread collects it,
before its id has been recorded. The server then never forks again, and no command clears that.
"""

import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil
import redis

from forkyard.engines.process_activity import children_of
from forkyard.engines.redis_server import connect

CHECK_SECONDS = 2
MESSAGE = "FalkorDB lost track of a forked child and could copy nothing, so it is restarted"


@dataclass
class LostChild:
    url: str
    report: Callable[[str], None]
    _check_at: float = 0
    _thread: threading.Thread | None = None
    _suspect: tuple[int, int] | None = None
    """The server's id and its count of forks, if it had no child for a fork at the last check."""

    def __call__(self, server_pid: int) -> None:
        if time.monotonic() > self._check_at and not (self._thread and self._thread.is_alive()):
            self._check_at = time.monotonic() + CHECK_SECONDS
            # The supervisor must not wait for a server that hangs.
            self._thread = threading.Thread(target=self.check, args=[server_pid], daemon=True)
            self._thread.start()

    def check(self, server_pid: int) -> None:
        before, self._suspect = self._suspect, None
        with suppress(redis.RedisError, psutil.Error, OSError):
            if children_of(server_pid) or (number := fork_under_way(self.url)) is None:
                return
            self._suspect = server_pid, number
            if self._suspect == before:
                os.kill(server_pid, signal.SIGKILL)
                self.report(MESSAGE)


def fork_under_way(url: str) -> int | None:
    """The number of the fork that the server believes to be running, if any."""
    with connect(url) as client:
        about = client.info("persistence", "stats")
    return int(about["total_forks"]) if about["module_fork_in_progress"] else None
