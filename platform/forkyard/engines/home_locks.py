"""Who runs a home's engines. One process owns them; commands may borrow those of a `serve`."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import psutil
from filelock import FileLock, Timeout

from forkyard.engines.home import Home, write_private
from forkyard.errors import SetupFailed

SERVE_INFO_FORMAT = 1


class ServeInfo:
    """run/serve.json, where a `serve` that is ready tells other commands how to reach it."""

    def __init__(self, home: Home) -> None:
        self._file = home.run / "serve.json"
        self._writing = threading.Lock()

    def write(self, url: str, env: dict[str, str], children: Callable[[], dict[str, int]]) -> None:
        with self._writing:
            facts = {"pid": os.getpid(), "url": url, "env": env, "children": children()}
            write_private(self._file, json.dumps({"format": SERVE_INFO_FORMAT, **facts}))

    def read(self) -> dict[str, Any] | None:
        try:
            facts: dict[str, Any] = json.loads(self._file.read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return facts if psutil.pid_exists(facts["pid"]) else None

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)


@contextmanager
def serve_lock(home: Home) -> Iterator[None]:
    lock = FileLock(home.run / "serve.lock")
    if not _try_acquire(lock):
        other = ServeInfo(home).read()
        where = f" at {other['url']} (process {other['pid']})" if other else ""
        raise SetupFailed(
            f"Forkyard is already serving {home.path}{where}. "
            "Stop it first, or set FORKYARD_HOME to another folder."
        )
    try:
        yield
    finally:
        lock.release()


@contextmanager
def own_or_borrow(
    home: Home, report: Callable[[str], None], *, may_borrow: bool
) -> Iterator[dict[str, str] | None]:
    """Yields a running `serve`'s variables, or None once this process owns the engines."""
    lock = FileLock(home.run / "engines.lock")
    info = ServeInfo(home)
    waiting = False
    while not _try_acquire(lock):
        if may_borrow and (serve := info.read()):
            yield serve["env"]
            return
        if not waiting:
            report(f"Waiting for another Forkyard command that is using {home.path}")
            waiting = True
        time.sleep(0.1)
    try:
        info.remove()
        yield None
    finally:
        info.remove()
        lock.release()


def _try_acquire(lock: FileLock) -> bool:
    try:
        lock.acquire(timeout=0)
    except Timeout:
        return False
    return True
