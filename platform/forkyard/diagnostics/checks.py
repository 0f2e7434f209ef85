"""The checks that `doctor` makes. One that fails doesn't stop the others."""

import resource
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

import httpx
import redis

from forkyard.access import controls
from forkyard.admin import overview
from forkyard.engines import disk
from forkyard.errors import Refusal
from forkyard.graph.errors import GraphDown, GraphMissing, StatementFailed
from forkyard.graph.node import FULL_SHARE
from forkyard.graph.requirements import check_node, module_version
from forkyard.graph.topology import Shard
from forkyard.sandboxes import registry
from forkyard.settings.config import Config
from forkyard.storage.store import Store
from tenants.connection import about_server, check_server
from workers.startup import check_redis

State = Literal["ok", "warning", "failed"]
CheckResult = tuple[State, str]

MIN_FREE_BYTES = 10**9
MIN_OPEN_FILES = 4096
MAX_DRIFT_MS = 1000
NEARLY = 0.9


class Finding(NamedTuple):
    name: str
    state: State
    detail: str


def run_checks(store: Store) -> Iterator[Finding]:
    checks = {
        "FalkorDB": _falkordb,
        "Forks": _forks,
        "MongoDB": _mongodb,
        "Redis": _redis,
        "Storage": _storage,
        "Sandboxes": _sandboxes,
        "Workers": _workers,
        "Web": _web,
        "Model": _model,
        "Machine": _machine,
    }
    for name, check in checks.items():
        yield from (Finding(name, *result) for result in _guarded(check(store)))


def _guarded(check: Iterator[CheckResult], prefix: str = "") -> Iterator[CheckResult]:
    try:
        for state, detail in check:
            yield state, prefix + detail
    except (Refusal, StatementFailed, redis.RedisError, httpx.HTTPError, ValueError) as error:
        cause = f" ({error.__cause__})" if error.__cause__ else ""
        yield "failed", f"{prefix}{error}{'' if cause[2:-1] in str(error) else cause}"[:400]


def _falkordb(store: Store) -> Iterator[CheckResult]:
    for number, shard in enumerate(store.server.shards(), start=1):
        yield from _guarded(_shard(shard, store.config), f"Shard {number}: " if shard.tag else "")


def _shard(shard: Shard, config: Config) -> Iterator[CheckResult]:
    node = shard.primary
    warnings, memory = check_node(node, config.allow_untested_falkordb), node.memory()
    yield "ok", f"{module_version(node)} at {node.address}, with settings that suit."
    yield from (("warning", warning) for warning in warnings)
    if memory.limit:
        used = f"It uses {memory.used / 1e6:,.0f} of {memory.limit / 1e6:,.0f} MB"
        if memory.full:
            yield "failed", f"{used}, so it refuses new sandboxes. Give it more, or add a shard."
        else:
            near = memory.used > memory.limit * FULL_SHARE * NEARLY
            yield "warning" if near else "ok", f"{used}; new sandboxes stop at {FULL_SHARE:.0%}."
    saving = node.command("INFO", "persistence")
    if "err" in (saving["aof_last_write_status"], saving["aof_last_bgrewrite_status"]):
        yield "failed", "Its last write to disk failed. Check its log, and the free space."
    if (drift := abs(node.now() - time.time() * 1000)) > MAX_DRIFT_MS:
        yield "warning", f"Its clock is {drift:,.0f} ms from this machine's."
    if shard.tag:
        linked = node.command("INFO", "replication")["connected_slaves"]
        known = len(node.ask("CLUSTER", "REPLICAS", node.command("CLUSTER", "MYID")))
        if linked < known:
            lacking = f"{known - linked} of its {known} replicas are not linked"
            yield "warning", f"{lacking}. Start them, or CLUSTER FORGET any that is gone for good."
        else:
            yield ("ok", f"Replicas: {linked}.") if linked else ("warning", "It has no replica.")


def _forks(store: Store) -> Iterator[CheckResult]:
    if not (forks := store.namer.forks):
        return
    try:
        version = module_version(forks)
    except GraphDown:
        yield "warning", "Their server isn't answering, so forks are made on the site's FalkorDB."
        return
    yield "ok", f"{version} answers."
    with suppress(GraphDown):
        if version != (wanted := module_version(store.server)):
            yield "warning", f"The site's FalkorDB is {wanted}. Give both the same version."


def _mongodb(store: Store) -> Iterator[CheckResult]:
    check_server(store.config)
    yield "ok", f"{about_server(store.config)[0]} answers."


def _redis(store: Store) -> Iterator[CheckResult]:
    about = store.redis.info()
    yield "ok", f"{about['redis_version']} answers."
    # Whether it is the same server as FalkorDB can't be told while that is down.
    with suppress(GraphDown):
        check_redis(store)
    if about["maxmemory"] and about["maxmemory_policy"] != "noeviction":
        yield "warning", "It may evict queued work: set maxmemory-policy to noeviction."
    if about["connected_clients"] > about["maxclients"] * NEARLY:
        yield "warning", f"It is near its limit of {about['maxclients']:,} clients."


def _storage(store: Store) -> Iterator[CheckResult]:
    store.files.check()
    yield "ok", "Bundles can be stored."


def _sandboxes(store: Store) -> Iterator[CheckResult]:
    try:
        awake, limit = registry.count_awake(store), controls.limits(store).max_awake
    except GraphMissing:
        yield "ok", "None yet: the first `serve` loads the datasets."
        return
    yield "warning" if awake > limit * NEARLY else "ok", f"{awake:,} of {limit:,} are awake."


def _workers(store: Store) -> Iterator[CheckResult]:
    def slots() -> dict[str, int]:
        live = overview.live_workers(store)
        return {q: sum(w.concurrency for w in live if q in w.queues) for q in overview.QUEUES}

    needed = [q for q in overview.QUEUES if q != "load_tests" or store.config.load_test_workers]
    # After a restart of Redis, each is heard from again at its next heartbeat.
    deadline = time.monotonic() + overview.HEARTBEAT_SECONDS + 1
    while not all(slots()[queue] for queue in needed) and time.monotonic() < deadline:
        time.sleep(0.2)
    for queue in needed:
        if count := slots()[queue]:
            yield "ok", f"{queue}: {count} at a time."
        else:
            yield "warning" if queue == "load_tests" else "failed", f"{queue}: no worker is alive."


def _web(store: Store) -> Iterator[CheckResult]:
    if url := store.config.site_url:
        headers = {"Host": store.config.own_host}
        ready = httpx.get(f"{url.rstrip('/')}/readyz", headers=headers, trust_env=False)
        yield "ok" if ready.is_success else "failed", f"{url}/readyz gives {ready.status_code}."
    else:
        yield "warning", "No `serve` runs in this home, so no site was checked."


def _model(store: Store) -> Iterator[CheckResult]:
    if not store.config.model:
        yield "ok", "None is set, so runs are scripted."
        return
    # It takes a second to load, which a site with no model is spared.
    from forkyard.diagnostics.model_check import check_model

    yield "ok", check_model(store.config)


def _machine(store: Store) -> Iterator[CheckResult]:
    free = shutil.disk_usage(store.config.home).free
    if disk.is_full(store.config.home):
        yield "failed", disk.advice(store.config.home)
    else:
        state: State = "ok" if free > MIN_FREE_BYTES else "warning"
        yield state, f"{free / 1e9:,.1f} GB of disk is free."
    _, files = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= files < MIN_OPEN_FILES:
        yield "warning", f"A process may open only {files:,} files, too few for a large class."
