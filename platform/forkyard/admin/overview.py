"""The site's health: its sandboxes, pools, queues, workers and engines."""

import json
import time
from collections.abc import Callable
from contextlib import suppress

import redis
from pydantic import Field

from forkyard.classes.warm_up import pool_targets
from forkyard.core.services import Services
from forkyard.errors import Unavailable
from forkyard.graph.requirements import module_version
from forkyard.graph.statement import Statement
from forkyard.graph.topology import Shard
from forkyard.kit.models import Data
from forkyard.runs import journal
from forkyard.sandboxes import pool, registry
from forkyard.storage.store import Store

QUEUES = ("runs", "what_ifs", "upkeep", "load_tests")
HEARTBEAT_SECONDS = 5

_COUNT = Statement(
    "oversight.count", "MATCH (s:Sandbox) WHERE NOT s:Throwaway RETURN count(s) AS sandboxes"
)


class EngineHealth(Data):
    name: str
    up: bool
    version: str | None = None
    ping_ms: float | None = None
    memory_bytes: int | None = None
    used_bytes: int | None = Field(None, description="What counts toward its limit.")
    limit_bytes: int | None = None
    replicas: int | None = Field(None, description="Of a shard in a cluster.")


class PoolHealth(Data):
    scenario: str
    dataset: str
    shard: int = Field(1, description="Counted from 1.")
    ready: int
    wanted: int


class QueueHealth(Data):
    name: str
    waiting: int


class WorkerHealth(Data):
    name: str
    queues: list[str]
    concurrency: int
    busy: int


class Overview(Data):
    sandboxes: int
    awake: int
    runs_queued: int
    runs_running: int
    pools: list[PoolHealth]
    queues: list[QueueHealth] = Field(description="Empty while Redis is down.")
    workers: list[WorkerHealth] = Field(description="Those heard from in the last 15 s.")
    engines: list[EngineHealth]


def read(services: Services, mongodb: EngineHealth) -> Overview:
    store, copies, queues, workers = services.store, services.store.copier.queue, [], []
    numbers = {shard.tag: number for number, shard in enumerate(store.server.shards(), start=1)}
    with suppress(redis.RedisError):
        waiting = {name: services.dispatcher.waiting(name) for name in QUEUES}
        for tag, number in numbers.items():
            waiting[f"copies on shard {number}" if tag else "copies"] = copies.waiting(tag)
        queues = [QueueHealth(name=name, waiting=count) for name, count in waiting.items()]
        workers = live_workers(store)
    states = [run.state for run in journal.active(store)]
    return Overview(
        sandboxes=store.registry.read(_COUNT).rows[0]["sandboxes"],
        awake=registry.count_awake(store),
        runs_queued=states.count("queued"),
        runs_running=states.count("running"),
        pools=[
            PoolHealth(
                scenario=template.scenario,
                dataset=template.dataset,
                shard=numbers[template.shard],
                ready=pool.spares_on_shard(store, template),
                wanted=size,
            )
            for template, size in pool_targets(store, services.templates())
        ],
        queues=queues,
        workers=workers,
        engines=engines(store, mongodb),
    )


def engines(store: Store, mongodb: EngineHealth) -> list[EngineHealth]:
    try:
        shards = store.server.shards()
        graphs = [_about_shard(store, *each) for each in enumerate(shards, start=1)]
    except Unavailable:
        graphs = [EngineHealth(name="FalkorDB", up=False)]
    return [*graphs, mongodb, probe("Redis", lambda: _about_redis(store))]


def probe(name: str, ask: Callable[[], tuple[str, int | None]]) -> EngineHealth:
    """Time `ask`, which returns an engine's version and the bytes that it uses."""
    started = time.perf_counter()
    try:
        version, memory = ask()
    except (Unavailable, redis.RedisError):
        return EngineHealth(name=name, up=False)
    ping_ms = round((time.perf_counter() - started) * 1000, 1)
    return EngineHealth(name=name, up=True, version=version, ping_ms=ping_ms, memory_bytes=memory)


def record_heartbeat(store: Store, worker: WorkerHealth) -> None:
    lapses_at = time.time() + HEARTBEAT_SECONDS * 3
    with suppress(redis.RedisError):
        store.redis.hset(_key(store), worker.name, json.dumps([lapses_at, worker.model_dump()]))


def live_workers(store: Store) -> list[WorkerHealth]:
    live = []
    for name, stored in sorted(store.redis.hgetall(_key(store)).items()):
        lapses_at, worker = json.loads(stored)
        if lapses_at > time.time():
            live.append(WorkerHealth(**worker))
        else:
            store.redis.hdel(_key(store), name)
    return live


def _key(store: Store) -> str:
    return f"{store.config.namespace}:workers"


def _about_shard(store: Store, number: int, shard: Shard) -> EngineHealth:
    name = f"FalkorDB shard {number}" if shard.tag else "FalkorDB"
    health = probe(name, lambda: (store.server.on_shard(shard, module_version), None))
    if not health.up:
        return health
    memory = shard.primary.memory()
    more = {
        "memory_bytes": memory.resident,
        "used_bytes": memory.used,
        "limit_bytes": memory.limit or None,
        "replicas": len(shard.replicas) if shard.tag else None,
    }
    return health.model_copy(update=more)


def _about_redis(store: Store) -> tuple[str, int]:
    about = store.redis.info()
    return str(about["redis_version"]), about["used_memory_rss"]
