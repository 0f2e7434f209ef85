"""Tells a process that is stuck from one that is slow, by what the kernel has counted for it.

A process makes progress when it reads, writes or takes memory. If it doesn't, it is either idle or
spinning. Time spent waiting for a processor or for the disk counts as neither.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

# A longer gap between two samples means that the watcher was held up too, as in a machine's sleep.
MAX_GAP_SECONDS = 2
IDLE_SHARE = 0.1
_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


class Thread(NamedTuple):
    id: int
    name: str


class _Stat(NamedTuple):
    name: str
    state: str
    faults: int
    cpu_seconds: float
    resident_pages: int

    @classmethod
    def read(cls, folder: Path) -> "_Stat":
        head, _, tail = (folder / "stat").read_text(errors="replace").rpartition(")")
        fields = tail.split()
        faults, ticks = int(fields[7]) + int(fields[9]), int(fields[11]) + int(fields[12])
        name = head.partition("(")[2]
        return cls(name, fields[0], faults, ticks / _TICKS_A_SECOND, int(fields[21]))


class Activity:
    """What a process has done since it last moved `progress_bytes`. Call `sample` regularly."""

    def __init__(self, pid: int, progress_bytes: int) -> None:
        self.idle_seconds = 0.0
        self.stopped = False
        self.cpu_by_thread: dict[Thread, float] = {}
        self._folder = Path(f"/proc/{pid}")
        self._progress_bytes = progress_bytes
        self._counts: tuple[int, ...] = ()
        self._cpu_before: dict[Thread, float] = {}
        self._sampled_at = 0.0

    def sample(self) -> None:
        now, counts, threads = time.monotonic(), self._count(), self._threads()
        gap, self._sampled_at = min(now - self._sampled_at, MAX_GAP_SECONDS), now
        states = {stat.state for stat in threads.values()}
        self.stopped = "T" in states
        moved = sum(abs(new - old) for new, old in zip(counts, self._counts, strict=False))
        if not self._counts or moved >= self._progress_bytes:
            self._counts, self.idle_seconds, self.cpu_by_thread = counts, 0, {}
            self._cpu_before = {thread: stat.cpu_seconds for thread, stat in threads.items()}
            return
        used_before = sum(self.cpu_by_thread.values())
        for thread, stat in threads.items():
            self.cpu_by_thread[thread] = stat.cpu_seconds - self._cpu_before.get(thread, 0)
        used = sum(self.cpu_by_thread.values()) - used_before
        if not states & {"R", "D"} and used < gap * IDLE_SHARE:
            self.idle_seconds += gap

    def _count(self) -> tuple[int, ...]:
        stat, transferred = _Stat.read(self._folder), 0
        # Another user's process may hide this.
        with suppress(PermissionError):
            lines = (self._folder / "io").read_text().splitlines()
            transferred = sum(int(line.split()[1]) for line in lines[:2])
        return stat.faults * _PAGE_BYTES, stat.resident_pages * _PAGE_BYTES, transferred

    def _threads(self) -> dict[Thread, _Stat]:
        found = {}
        for folder in (self._folder / "task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):
                stat = _Stat.read(folder)
                found[Thread(int(folder.name), stat.name)] = stat
        return found


def children_of(pid: int) -> list[psutil.Process]:
    # psutil would read every process on the machine, several times a second.
    if not (lists := list(Path(f"/proc/{pid}/task").glob("*/children"))):
        return psutil.Process(pid).children()
    children = []
    for path in lists:
        with suppress(OSError, psutil.NoSuchProcess):
            children += [psutil.Process(int(each)) for each in path.read_text().split()]
    return children
