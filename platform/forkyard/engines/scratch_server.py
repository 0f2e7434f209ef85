"""A temporary FalkorDB, in which a backup reads a snapshot without disturbing the real one."""

import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from forkyard.engines import install
from forkyard.engines.install import Report
from forkyard.engines.ports import LOOPBACK, free_port
from forkyard.engines.process import Process
from forkyard.engines.redis_server import Directives, answers_ping, as_configuration
from forkyard.errors import SetupFailed
from forkyard.settings.config import Config


@contextmanager
def scratch_falkordb(
    config: Config, report: Report, snapshot: IO[bytes] | None = None
) -> Iterator[str]:
    """Yields its URL once the snapshot is loaded. It writes no file, and ends with this process."""
    port, password = free_port(), secrets.token_hex(32)
    module = install.falkordb_module(config, report)
    settings = ("NODE_CREATION_BUFFER", 128, "CMD_INFO", "no", "OMP_THREAD_COUNT", 1)
    directives: Directives = [
        ("bind", LOOPBACK),
        ("port", port),
        ("requirepass", password),
        # The snapshot's file has no name, so that nothing is left of it if we are killed.
        ("dir", f"/proc/{os.getpid()}/fd"),
        ("dbfilename", snapshot.fileno() if snapshot else "none"),
        ("save", ""),
        ("locale-collate", "C"),
        ("loglevel", "warning"),
        ("crash-log-enabled", "no"),
        ("loadmodule", module, *settings),
    ]
    command = ["nice", str(install.redis_server(config, report)), "-"]
    url = f"redis://:{password}@{LOOPBACK}:{port}"
    with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as stdin:
        stdin.write(as_configuration(directives).encode())
        stdin.seek(0)
        process = Process(command, log, env={}, stdin=stdin)
        try:
            while not answers_ping(url):
                if process.status() is not None:
                    log.seek(0)
                    said = " ".join(log.read().decode(errors="replace").splitlines()[-3:])
                    raise SetupFailed(
                        "The embedded FalkorDB could not read the snapshot back. It needs as much "
                        "free memory as the server uses, and must be no older than that server. "
                        f"It said: {said}"
                    )
                time.sleep(0.02)
            yield url
        finally:
            process.kill()
