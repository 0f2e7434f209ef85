"""Ends FalkorDB's forked children when they hang.

GRAPH.COPY forks off the main thread. Now and then the child gets Redis's list of clients in a
state that has no end, and spins on it before it has even set its title. It keeps the server's one
fork slot, so every later copy fails, and no command can end it. Killing a healthy child costs
only a retry.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

UNTITLED_CPU_SECONDS = 0.1
COPY_SECONDS = 4
REWRITE_SECONDS = 120
_REWRITE_TITLES = ("redis-aof-rewrite", "redis-rdb-bgsave", "redis-rdb-to-slaves")


@dataclass
class StuckForks:
    report: Callable[[str], None]
    _first_seen: dict[psutil.Process, float] = field(default_factory=dict)

    def __call__(self, server_pid: int) -> None:
        now = time.monotonic()
        with suppress(psutil.Error, OSError):
            children = _children(server_pid)
            self._first_seen = {child: self._first_seen.get(child, now) for child in children}
            for child, since in self._first_seen.items():
                if _has_hung(child, now - since):
                    child.kill()
                    self.report("Ended a forked child of FalkorDB that had hung")


def _has_hung(child: psutil.Process, seconds: float) -> bool:
    title = " ".join(child.cmdline())
    if title.startswith(_REWRITE_TITLES):
        return seconds > REWRITE_SECONDS
    used = child.cpu_times()
    spinning = "redis-server" in title and used.user + used.system > UNTITLED_CPU_SECONDS
    return spinning or seconds > COPY_SECONDS


def _children(pid: int) -> list[psutil.Process]:
    # psutil would read every process on the machine, several times a second.
    if lists := list(Path(f"/proc/{pid}/task").glob("*/children")):
        return [psutil.Process(int(each)) for path in lists for each in path.read_text().split()]
    return psutil.Process(pid).children()
