"""Ends FalkorDB's forked children when they hang.

GRAPH.COPY forks off the main thread. Now and then the child gets Redis's list of clients in a
state that has no end, and spins on it before it has even set its title. It keeps the server's one
fork slot, so every later copy fails, and no command can end it. A working child keeps writing or
taking memory, and is left alone however long it takes.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from forkyard.engines.process_activity import Activity, children_of

UNTITLED_SPIN_SECONDS = 0.1
SPIN_SECONDS = 5
IDLE_SECONDS = 5
# It sleeps whenever a replica or a backup is slow to read. The server drops those after a minute.
SENDING_IDLE_SECONDS = 120


@dataclass
class StuckForks:
    report: Callable[[str], None]
    _activities: dict[psutil.Process, Activity] = field(default_factory=dict)

    def __call__(self, server_pid: int) -> None:
        with suppress(psutil.Error, OSError):
            self._activities = {
                child: self._activities.get(child) or Activity(child.pid, progress_bytes=1)
                for child in children_of(server_pid)
            }
            for child, activity in self._activities.items():
                activity.sample()
                if child.status() != psutil.STATUS_ZOMBIE and _has_hung(child, activity):
                    child.kill()
                    self.report("Ended a forked child of FalkorDB that had hung")


def _has_hung(child: psutil.Process, activity: Activity) -> bool:
    title = " ".join(child.cmdline())
    sending = title.startswith("redis-rdb-to-slaves") and not activity.stopped
    max_idle = SENDING_IDLE_SECONDS if sending else IDLE_SECONDS
    max_cpu = UNTITLED_SPIN_SECONDS if "redis-server" in title else SPIN_SECONDS
    return activity.idle_seconds > max_idle or sum(activity.cpu_by_thread.values()) > max_cpu
