"""One long-running program: how to start it, how to tell that it is ready, and its log."""

import os
import shutil
import signal
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from forkyard.engines import disk
from forkyard.engines.hangs import HangWatch
from forkyard.engines.process import Process
from forkyard.errors import SetupFailed

LOG_BYTES = 20 * 1024 * 1024


@dataclass(eq=False)
class Service:
    name: str
    title: str
    command: Sequence[str]
    log: Path
    is_ready: Callable[[], bool]
    env: Mapping[str, str] | None = field(default=None, repr=False)
    stdin: str = field(default="", repr=False)
    before_start: Callable[[], None] = lambda: None
    while_running: Callable[[int], None] = lambda _pid: None
    """It is called regularly with the program's process id."""
    start_seconds: float = 120
    stop_seconds: float = 10
    essential: bool = True
    niceness: int = 0
    hang_watch: HangWatch | None = None
    data: Path | None = None
    """The folder that the program must be able to write to."""
    advice: Mapping[str, str] = field(default_factory=dict)
    """What to tell the operator, keyed by a phrase in the log of a program that won't start."""
    process: Process | None = field(default=None, init=False)
    _log_start: int = field(default=0, init=False)

    def start(self) -> None:
        try:
            self.before_start()
            with self.log.open("ab") as output, tempfile.TemporaryFile() as stdin:
                self._log_start = output.tell()
                stdin.write(self.stdin.encode())
                stdin.seek(0)
                self.process = Process(self.command, output, self.env, stdin)
            if self.niceness:
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + self.niceness)
        except OSError as error:
            raise SetupFailed(f"Could not start {self.title}: {error}") from error

    def full_folder(self) -> Path | None:
        """The folder whose disk was full when the program ended, if there is one."""
        folder = self.data or self.log.parent
        # A write that didn't fit may have been undone, leaving some room, so read the log too.
        said_so = self.data is not None and disk.NO_SPACE in self.log_tail()
        return folder if said_so or disk.is_full(folder) else None

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process = None

    def trim_log(self) -> None:
        """Copy and truncate, because the program keeps its log open."""
        if self.log.stat().st_size > LOG_BYTES:
            # With no room for the copy, it is all the more urgent to truncate.
            with suppress(OSError):
                shutil.copyfile(self.log, self.log.with_suffix(".log.1"))
            os.truncate(self.log, 0)
            self._log_start = 0

    def log_tail(self) -> str:
        """The end of what it has written since it was last started."""
        try:
            return self.log.read_bytes()[self._log_start :][-32_000:].decode(errors="replace")
        except OSError:
            return ""

    def likely_cause(self) -> str:
        """The line of the log that most likely says why the program ended."""
        lines = [line.strip() for line in self.log_tail().splitlines() if line.strip()]
        # MongoDB logs a long shutdown after the cause, which it marks Error or Fatal.
        causes = [line for line in lines if '"s":"E"' in line or '"s":"F"' in line]
        return (causes or lines or [""])[-1][:500]


def stop_together(services: Iterable[Service]) -> None:
    """Ask all of them to stop, and kill those that take too long."""
    running = [(service, service.process) for service in services if service.process]
    asked = time.monotonic()
    for _, process in running:
        process.ask_to_stop()
    for service, process in running:
        process.wait(max(0, asked + service.stop_seconds - time.monotonic()))
        service.kill()


def describe_exit(status: int) -> str:
    if status < 0:
        return f"signal {-status}, {signal.strsignal(-status)}"
    return f"exit status {status}"
