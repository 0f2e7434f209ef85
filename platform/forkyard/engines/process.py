"""A child process that can't outlive its parent, and neither can its own children."""

import os
import resource
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

# The guard leads the child's process group and reads a pipe from this process. However this
# process ends, kill -9 included, the pipe closes and the whole group is killed. PR_SET_PDEATHSIG
# would miss grandchildren, such as Celery's pool.
_GUARD = ["/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0", "forkyard-guard"]


class Process:
    def __init__(
        self,
        command: Sequence[str],
        output: IO[bytes],
        env: Mapping[str, str] | None = None,
        stdin: IO[bytes] | None = None,
    ) -> None:
        self._guard = subprocess.Popen(
            _GUARD, stdin=subprocess.PIPE, stdout=output, stderr=output, process_group=0
        )
        try:
            self._child = subprocess.Popen(
                command,
                env=env,
                stdin=stdin or subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=self._guard.pid,
            )
        except OSError:
            self._guard.communicate()
            raise
        self.pid = self._child.pid

    def status(self) -> int | None:
        """The exit status, negative for a signal, or None while it runs."""
        return self._child.poll()

    def ask_to_stop(self) -> None:
        self._child.terminate()

    def wait(self, seconds: float | None = None) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(seconds)

    def kill(self) -> int:
        """Kill whatever is left of the group, and return the child's exit status."""
        if self._guard.returncode is None:
            # Until the guard is reaped, nothing else can take the group's id.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()
        self._child.kill()
        return self._child.wait()


def raise_open_file_limit(wanted: int = 65_536) -> None:
    """Raise it for this process and its children. A large class needs more than the usual 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < allowed:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


def run_to_end(command: Sequence[str], env: Mapping[str, str] | None = None) -> tuple[int, str]:
    """A command's exit status and all that it printed."""
    with tempfile.TemporaryFile() as output:
        process = Process(command, output, env)
        try:
            process.wait()
        finally:
            status = process.kill()
        output.seek(0)
        return status, output.read().decode(errors="replace")


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
