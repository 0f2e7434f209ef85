"""Kills a process that has stopped answering and makes no progress, so that it is restarted.

`python -m forkyard.engines.hangs` watches its parent, for a process that runs without `serve`.
"""

import os
import shutil
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from forkyard.engines.liveness import FOLDER_VARIABLE, HeartbeatCheck
from forkyard.engines.process_activity import Activity, children_of

CHECK_SECONDS = 1
# Twice the time that a cluster takes to replace a primary.
HUNG_SECONDS = 10
# Less than this could be a background thread's doing.
PROGRESS_BYTES = 2**20
_STATEMENT_THREADS = "thread-pool"


@dataclass
class HangWatch:
    """Call it with the program's process id, every `CHECK_SECONDS`."""

    title: str
    report: Callable[[str], None]
    answers: Callable[[int], bool | None]
    """It gives None if it can't tell. Such a process counts as hung only if it is stopped."""
    statement_seconds: float = 0
    """For FalkorDB: how long a statement may compute. A write keeps the server silent meanwhile."""
    watches_children: bool = False
    replaces_children: bool = False
    """Whether the program itself replaces a child that is killed."""
    _activities: dict[psutil.Process, Activity] = field(default_factory=dict)

    def __call__(self, pid: int) -> None:
        with suppress(psutil.Error, OSError):
            main = psutil.Process(pid)
            family = [main, *children_of(pid)] if self.watches_children else [main]
            self._activities = {
                each: self._activities.get(each) or Activity(each.pid, PROGRESS_BYTES)
                for each in family
                if self._is_silent(each)
            }
            for process, activity in self._activities.items():
                activity.sample()
                if how := self._how_it_hangs(activity):
                    alone = process != main and self.replaces_children
                    what = f"a process of {self.title}" if alone else self.title
                    self.report(f"Killing {what}, which has hung: {how}")
                    for each in [process] if alone else family:
                        with suppress(psutil.NoSuchProcess):
                            if each.pid != os.getpid():
                                each.kill()
                    self._activities = {}
                    return

    def _is_silent(self, process: psutil.Process) -> bool:
        with suppress(psutil.NoSuchProcess):
            return self.answers(process.pid) is False or process.status() == psutil.STATUS_STOPPED
        return False

    def _how_it_hangs(self, activity: Activity) -> str:
        if activity.idle_seconds >= HUNG_SECONDS:
            return "it was stopped" if activity.stopped else "it neither answers nor works"
        for thread, seconds in activity.cpu_by_thread.items():
            allowed = self.statement_seconds if thread.name.startswith(_STATEMENT_THREADS) else 0
            if seconds >= allowed + HUNG_SECONDS:
                return "it computes without end"
        return ""


def _watch_parent(parent: int, title: str, replaces_children: bool) -> None:
    # A terminal sends these to us too, and the parent may still hang as it stops.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    folder = Path(os.environ[FOLDER_VARIABLE])
    watch = HangWatch(
        title,
        lambda line: print(line, file=sys.stderr, flush=True),
        HeartbeatCheck(folder),
        watches_children=True,
        replaces_children=replaces_children,
    )
    while os.getppid() == parent:
        watch(parent)
        time.sleep(CHECK_SECONDS)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _watch_parent(int(sys.argv[1]), sys.argv[2], sys.argv[3] == str(True))
