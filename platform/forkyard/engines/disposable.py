"""A FalkorDB for one untrusted query. FalkorDB can't stop every query, but this can be killed."""

import os
import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from forkyard.engines import install
from forkyard.engines.process import Process
from forkyard.errors import SetupFailed
from forkyard.settings.config import Config

START_SECONDS = 15
# Any lower, and a busy machine would starve honest queries until their time ran out.
NICENESS = 10
# The allocator maps more than it uses.
MAPPED_PER_USED = 4


@dataclass(frozen=True)
class Disposable:
    socket: Path
    _process: psutil.Process

    def resident_bytes(self) -> int:
        with suppress(psutil.Error):
            return int(self._process.memory_info().rss)
        return 0

    def confine(self, more_bytes: int, seconds: int) -> None:
        """Set the kernel's limits on memory and time, in case the watching process is held up."""
        mapped = self._process.memory_info().vms + more_bytes * MAPPED_PER_USED
        used = self._process.cpu_times()
        limits = {
            resource.RLIMIT_AS: mapped,
            resource.RLIMIT_CPU: int(used.user + used.system) + seconds + 2,
            resource.RLIMIT_CORE: 0,
        }
        for kind, limit in limits.items():
            # It is refused if the site itself runs under a lower one.
            with suppress(psutil.AccessDenied):
                self._process.rlimit(kind, (limit, limit))


@contextmanager
def disposable_falkordb(config: Config, max_rows: int) -> Iterator[Disposable]:
    """Start an empty FalkorDB with no port and no secrets. Only this user can reach its socket."""
    module = install.falkordb_module(config, lambda _: None)
    program = install.redis_server(config, lambda _: None)
    with tempfile.TemporaryDirectory(prefix="forkyard-") as folder, tempfile.TemporaryFile() as log:
        socket = Path(folder) / "socket"
        directives = {
            "port": 0,
            "unixsocket": socket,
            "dir": folder,
            "save": "",
            "locale-collate": "C",
            "loglevel": "warning",
            "crash-log-enabled": "no",
        }
        module_settings = {
            "THREAD_COUNT": 1,
            "OMP_THREAD_COUNT": 1,
            "NODE_CREATION_BUFFER": 128,
            "CMD_INFO": "no",
            "RESULTSET_SIZE": max_rows,
            "IMPORT_FOLDER": f"{folder}/",
        }
        command = [
            *("nice", "-n", max(NICENESS - os.nice(0), 0), program),
            *(word for key, value in directives.items() for word in (f"--{key}", value)),
            *("--loadmodule", module),
            *(word for setting in module_settings.items() for word in setting),
        ]
        process = Process(list(map(str, command)), log, env={})
        try:
            deadline = time.monotonic() + START_SECONDS
            while not socket.exists():
                if process.status() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    said = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                    raise SetupFailed(f"A FalkorDB for the console didn't start: {said}")
                time.sleep(0.002)
            yield Disposable(socket, psutil.Process(process.pid))
        finally:
            process.kill()
