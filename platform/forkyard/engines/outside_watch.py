"""The `watchdog` command: the checks that `serve` makes of its engines, for an outside one."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from forkyard.engines import append_only
from forkyard.engines.disk import DiskWatch
from forkyard.engines.hangs import CHECK_SECONDS, HangWatch
from forkyard.engines.install import Report
from forkyard.engines.liveness import MONGO_PING, REDIS_PING, Ping
from forkyard.engines.ports import LOOPBACK
from forkyard.engines.stuck_forks import StuckForks
from forkyard.errors import BadInput, SetupFailed

POLL_SECONDS = 0.2
_PINGS = {"redis-server": (6379, REDIS_PING), "mongod": (27017, MONGO_PING)}


def watch(pid: int | None, data: Path | None, statement_seconds: int, report: Report) -> None:
    watch_disk = DiskWatch([data] if data else [], report)
    if pid is not None:
        _watch_until_gone(pid, statement_seconds, watch_disk, report)
        raise SetupFailed(f"There is no process {pid}.")
    if len(found := _servers()) > 1:
        raise BadInput(f"{len(found)} servers run here. Give the PID of the one to watch.")
    while True:
        if data and not _servers():
            append_only.drop_unfinished_write(data, report)
        while len(found := _servers()) != 1:
            watch_disk()
            time.sleep(POLL_SECONDS)
        _watch_until_gone(found[0], statement_seconds, watch_disk, report)


def _watch_until_gone(
    pid: int, statement_seconds: int, watch_disk: Callable[[], None], report: Report
) -> None:
    with suppress(psutil.NoSuchProcess):
        server = psutil.Process(pid)
        if (name := server.name()) not in _PINGS:
            raise BadInput(f"Process {pid} is {name}, not redis-server or mongod.")
        hangs = HangWatch(f"{name} {pid}", report, _Pings(server), statement_seconds)
        end_stuck_forks = StuckForks(report)
        next_check = 0.0
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() >= next_check:
                next_check = time.monotonic() + CHECK_SECONDS
                hangs(pid)
                watch_disk()
            end_stuck_forks(pid)
            time.sleep(POLL_SECONDS)


class _Pings:
    """Pings a server once it listens. One that has only just started has no port yet."""

    def __init__(self, server: psutil.Process) -> None:
        self._server = server
        self._ping: Ping | None = None

    def __call__(self, pid: int) -> bool | None:
        usual_port, request = _PINGS[self._server.name()]
        if self._ping is None and (addresses := self._addresses(usual_port)):
            self._ping = Ping(*min(addresses, key=lambda each: each[1]), request)
        return self._ping(pid) if self._ping else None

    def _addresses(self, usual_port: int) -> list[tuple[str, int]]:
        try:
            sockets = self._server.net_connections("tcp4")
        except psutil.AccessDenied:
            return [(LOOPBACK, usual_port)]
        return [
            (LOOPBACK if each.laddr[0] == "0.0.0.0" else each.laddr[0], each.laddr[1])
            for each in sockets
            if each.status == psutil.CONN_LISTEN and each.laddr
        ]


def _servers() -> list[int]:
    """The process ids of the running servers, without their forked children."""
    found = {
        each.pid: each.info["ppid"]
        for each in psutil.process_iter(["name", "ppid", "status"])
        if each.info["name"] in _PINGS and each.info["status"] != psutil.STATUS_ZOMBIE
    }
    return [pid for pid, parent in found.items() if parent not in found]
