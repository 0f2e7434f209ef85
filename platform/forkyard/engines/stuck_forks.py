"""Ends FalkorDB's forked children when they hang.

Now and then a child inherits a lock that another thread held, and never exits. It keeps the
server's one fork slot, so every later copy fails, and no command can end it. Killing a healthy
child costs only a retry.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

COPY_SECONDS = 4
REWRITE_SECONDS = 120
_REWRITE_TITLES = ("redis-aof-rewrite", "redis-rdb-bgsave")


@dataclass
class StuckForks:
    report: Callable[[str], None]
    _first_seen: dict[psutil.Process, float] = field(default_factory=dict)
    _looked_at: float = 0

    def __call__(self, server_pid: int) -> None:
        now = time.monotonic()
        # Listing children reads every process on the machine.
        if now - self._looked_at < 1:
            return
        self._looked_at = now
        with suppress(psutil.Error):
            children = psutil.Process(server_pid).children()
            self._first_seen = {child: self._first_seen.get(child, now) for child in children}
            for child, since in self._first_seen.items():
                rewriting = " ".join(child.cmdline()).startswith(_REWRITE_TITLES)
                if now - since > (REWRITE_SECONDS if rewriting else COPY_SECONDS):
                    child.kill()
                    self.report("Ended a forked child of FalkorDB that had hung")
