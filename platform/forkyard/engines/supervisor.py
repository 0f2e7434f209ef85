"""Keeps services running: restarts one that dies or hangs, and gives up on one that can't start."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from forkyard.engines import disk
from forkyard.engines.hangs import CHECK_SECONDS, HangWatch
from forkyard.engines.service import Service, describe_exit, stop_together
from forkyard.errors import SetupFailed

FIRST_START_ATTEMPTS = 3
RESTART_ATTEMPTS = 8
FIRST_PAUSE_SECONDS = 0.2
MAX_PAUSE_SECONDS = 10
STEADY_SECONDS = 30
POLL_SECONDS = 0.05


class Supervisor:
    """A thread watches each service. `changed` is called after every start of one."""

    def __init__(
        self, report: Callable[[str], None], changed: Callable[[], None] = lambda: None
    ) -> None:
        self._report = report
        self._changed = changed
        self._stages: list[tuple[Service, ...]] = []
        self._ready: dict[str, threading.Event] = {}
        self._has_worked: set[str] = set()
        self._threads: list[threading.Thread] = []
        self._stopping = threading.Event()
        self._failure: Exception | None = None

    def start(self, *services: Service) -> None:
        """Start these side by side. They stop before any that were started earlier."""
        self._stages.append(services)
        for service in services:
            self._ready[service.name] = threading.Event()
            self._in_thread(self._watch, service)
            if service.hang_watch:
                # It needs its own thread, since a readiness check blocks on a program that hangs.
                self._in_thread(self._watch_for_hangs, service, service.hang_watch)

    def _in_thread(self, work: Callable[..., None], *arguments: object) -> None:
        thread = threading.Thread(target=work, args=arguments, daemon=True)
        thread.start()
        self._threads.append(thread)

    def pids(self) -> dict[str, int]:
        services = [service for stage in self._stages for service in stage]
        return {s.name: process.pid for s in services if (process := s.process)}

    def wait_until_ready(self, *names: str) -> None:
        """Wait for those of the named services that run here, or for all if none is named."""
        for name, ready in list(self._ready.items()):
            while (name in names or not names) and not ready.wait(POLL_SECONDS):
                self.check()

    def check(self) -> None:
        """Raise the reason, if the supervisor has given up on a service."""
        if self._failure:
            raise self._failure

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(timeout=3)
        for stage in reversed(self._stages):
            stop_together(stage)

    def _watch(self, service: Service) -> None:
        try:
            self._keep_running(service)
        except Exception as error:  # noqa: BLE001 - check() raises it in the main thread
            if service.name in self._has_worked and not service.essential:
                self._report(f"{error} The rest keeps running.")
            else:
                self._failure = self._failure or error

    def _watch_for_hangs(self, service: Service, watch: HangWatch) -> None:
        while not self._stopping.wait(CHECK_SECONDS):
            if process := service.process:
                watch(process.pid)

    def _keep_running(self, service: Service) -> None:
        ready = self._ready[service.name]
        attempts_left = FIRST_START_ATTEMPTS
        pause = FIRST_PAUSE_SECONDS
        start_seconds = service.start_seconds
        while True:
            started = time.monotonic()
            service.start()
            self._changed()
            status = self._wait_for_exit(service, ready, started + start_seconds)
            if status is None:
                return
            service.kill()
            attempts_left -= 1
            if ready.is_set():
                # It has worked before. If it stays up unready, it is waiting for another server.
                attempts_left, start_seconds = RESTART_ATTEMPTS, math.inf
            ready.clear()
            if folder := service.full_folder():
                if not self._wait_for_room(service, folder):
                    return
                attempts_left = RESTART_ATTEMPTS
            if not attempts_left:
                raise _gave_up(service, f"keeps stopping as it starts ({describe_exit(status)})")
            if time.monotonic() - started > STEADY_SECONDS:
                pause = FIRST_PAUSE_SECONDS
            self._report(f"Restarting {service.title}, which ended with {describe_exit(status)}")
            if self._stopping.wait(pause):
                return
            pause = min(pause * 2, MAX_PAUSE_SECONDS)

    def _wait_for_room(self, service: Service, folder: Path) -> bool:
        """Wait until the disk has room again. Returns False if the supervisor stops first."""
        stopped = f"{service.title} has stopped. {disk.advice(folder)}"
        if service.name not in self._has_worked:
            raise SetupFailed(stopped)
        self._report(f"{stopped} It starts again once there is room.")
        while disk.is_full(folder):
            if self._stopping.wait(CHECK_SECONDS):
                return False
        return True

    def _wait_for_exit(
        self, service: Service, ready: threading.Event, deadline: float
    ) -> int | None:
        """The exit status, or None if the supervisor stops first."""
        assert service.process
        process = service.process
        while not self._stopping.wait(POLL_SECONDS * (4 if ready.is_set() else 1)):
            if (status := process.status()) is not None:
                return status
            service.while_running(process.pid)
            if ready.is_set():
                with suppress(OSError):
                    service.trim_log()
            elif service.is_ready():
                self._has_worked.add(service.name)
                ready.set()
            elif time.monotonic() > deadline:
                raise _gave_up(service, f"was not ready after {service.start_seconds:g} seconds")
        return None


def _gave_up(service: Service, what_happened: str) -> SetupFailed:
    said = service.log_tail()
    advice = "".join(f"{text} " for sign, text in service.advice.items() if sign in said)
    return SetupFailed(
        f"Gave up on {service.title}, which {what_happened}. {advice}"
        f"From its log, {service.log}: {service.likely_cause() or '(empty)'}"
    )
