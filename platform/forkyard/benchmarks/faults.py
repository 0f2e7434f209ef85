"""Killing and stopping each part of a site under load, a failover, and a soak."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import httpx
import psutil

from forkyard.benchmarks.drill import TIMEOUT_SECONDS, Drill, Fault, forks
from forkyard.benchmarks.figures import MEGABYTE
from forkyard.benchmarks.site import Site
from forkyard.core.services import Services
from forkyard.errors import Refusal
from forkyard.kit.bench import Figure
from forkyard.loadtests.tenant_group import TenantGroup
from forkyard.storage.store import new_id

RECOVERY_SECONDS = 15
RESTART_SECONDS = 25
NO_FAULT = "nothing"


def kills(services: Services, pid_of: Callable[[str], int]) -> dict[str, Fault]:
    def kill(name: str) -> None:
        main = psutil.Process(pid_of(name))
        for process in (main, *main.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def kill_in_mid_fork(name: str) -> None:
        _wait_until(lambda: bool(forks(services)), "a fork")
        kill(name)

    return {
        "a what-if worker in mid-fork": partial(kill_in_mid_fork, "what-ifs"),
        "a run worker": partial(kill_in_mid_fork, "runs"),
        "the web process": partial(kill, "web"),
        "Redis": partial(kill, "redis"),
        "MongoDB": partial(kill, "mongo"),
        "FalkorDB": partial(kill_in_mid_fork, "graph"),
    }


def killing(site: Site) -> Iterator[Figure]:
    yield from _drilled(site, kills(site.services, site.pid))


def hanging(site: Site) -> Iterator[Figure]:
    """SIGSTOP for each child in turn."""
    restart_seconds = {}

    def is_ready() -> bool:
        with suppress(httpx.TransportError):
            return site.http.get("/readyz").is_success
        return False

    def hang(name: str) -> None:
        (process := psutil.Process(site.pid(name))).suspend()
        stopped = time.monotonic()
        _wait_until(lambda: not process.is_running(), f"{name} to be killed")
        _wait_until(lambda: site.pid(name) != process.pid and is_ready(), f"{name} to restart")
        restart_seconds[name] = time.monotonic() - stopped

    names = "graph", "redis", "mongo", "web", "runs", "what-ifs", "upkeep"
    figures = list(_drilled(site, {f"{name}, to a hang": partial(hang, name) for name in names}))
    for name, seconds in restart_seconds.items():
        yield Figure(f"From a hang of {name} to its restart", seconds, "s", under=RESTART_SECONDS)
    yield from figures


def failing_over(site: Site) -> Iterator[Figure]:
    """`serve` restarts a killed primary before any failover. For one, the primary must hang."""
    registry = site.services.store.registry

    def primary() -> psutil.Process:
        return psutil.Process(registry.shard.primary.command("INFO", "server")["process_id"])

    with ThreadPoolExecutor(1) as threads:

        def hang() -> None:
            old, process = registry.shard.primary, primary()
            process.suspend()

            def kill_once_replaced() -> None:
                try:
                    _wait_until(lambda: registry.shard.primary is not old, "the failover")
                finally:
                    process.kill()

            threads.submit(kill_once_replaced)

        faults: dict[str, Fault] = {
            "a primary, to a failover": hang,
            "a primary, to a restart": lambda: primary().kill(),
        }
        yield from _drilled(site, faults)

    def is_whole() -> bool:
        primaries = (shard.primary for shard in site.services.store.server.shards())
        return all(each.command("INFO", "replication")["connected_slaves"] for each in primaries)

    _wait_until(is_whole, "every shard to have a replica again")


def _drilled(site: Site, faults: dict[str, Fault]) -> Iterator[Figure]:
    site.settle()
    drill = Drill(site.services, site.scenario)
    drill.run({NO_FAULT: lambda: None} | faults)
    for name, seconds in drill.recovery_seconds.items():
        most = None if name == NO_FAULT else RECOVERY_SECONDS
        yield Figure(f"Passing the check after losing {name}", seconds, "s", under=most)
    yield from verdict_figures(drill)


def verdict_figures(drill: Drill) -> Iterator[Figure]:
    yield Figure("Acknowledged writes", drill.verdict.writes_checked, "")
    yield Figure("Requests sent again", drill.resent, "")
    yield Figure("Writes lost", drill.verdict.lost_writes, "", under=1)
    yield Figure("Writes doubled", drill.verdict.doubled_writes, "", under=1)
    yield Figure("Leaks", drill.verdict.leaks, "", under=1)
    yield Figure("Runs finished", drill.runs.count("finished"), "")
    yield Figure("Runs failed, with a reason", drill.runs.count("failed"), "")
    yield Figure("Runs that never ended", drill.runs_unended, "", under=1)
    yield Figure("Forks left", drill.forks_left, "", under=1)


def _resident(process: psutil.Process, *, family: bool) -> int:
    """The web has a process for each core. An engine's children come and go, and don't count."""
    members = [process, *(process.children(recursive=True) if family else ())]
    return sum(each.memory_info().rss for each in members)


def soak(site: Site, count: int) -> Iterator[Figure]:
    """Growth is counted from after the first tenth, by when caches and pools have filled."""
    group = TenantGroup(site.services, new_id(), site.scenario)
    tokens = [group.add_tenant().token for _ in range(2)]

    def open_and_delete(index: int) -> None:
        token = tokens[index % len(tokens)]
        site.request(token, "DELETE", site.open(token))

    def after(opens: int) -> dict[str, float]:
        with ThreadPoolExecutor(len(tokens)) as threads:
            list(threads.map(open_and_delete, range(opens)))
        site.settle()
        parts = {"FalkorDB": "graph", "Redis": "redis", "Web": "web", "Upkeep": "upkeep"}
        sizes = {
            f"{title}, resident": _resident(psutil.Process(site.pid(name)), family=name == "web")
            for title, name in parts.items()
        }
        return {"FalkorDB, allocated": site.memory()["used_memory"], **sizes}

    before, started = after(count // 10), time.monotonic()
    sizes = after(rest := count - count // 10)
    yield Figure("Opens and deletes", rest / (time.monotonic() - started), "a second")
    for name, size in sizes.items():
        yield Figure(f"{name}, after {count // 10:,} opens", before[name] / MEGABYTE, "MB")
        yield Figure(f"{name}, after {count:,}", size / before[name], "times that", under=1.1)


def _wait_until(condition: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise Refusal(f"Waited {TIMEOUT_SECONDS} s for {what}.")
        time.sleep(0.005)
