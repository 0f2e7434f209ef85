"""The site's metrics for Prometheus. Those of an engine that is down are left out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate

import redis
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from forkyard.admin import overview
from forkyard.admin.overview import EngineHealth
from forkyard.core.services import Services
from forkyard.errors import Unavailable
from forkyard.graph.errors import GraphMissing
from forkyard.storage.meter import BOUNDS, Labels, Series

_METERED = {
    "requests": "HTTP requests answered.",
    "request_seconds": "Time to answer an HTTP request.",
    "runs_ended": "Runs that have ended.",
    "task_seconds": "Time that a worker spent on a task.",
}


def exposition(services: Services, mongodb: EngineHealth) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Site(services, mongodb))
    return generate_latest(registry)


class _Site(Collector):
    def __init__(self, services: Services, mongodb: EngineHealth) -> None:
        self._services = services
        self._mongodb = mongodb

    def collect(self) -> Iterator[Metric]:
        store = self._services.store
        engines = overview.engines(store, self._mongodb)
        for name, field, about in (
            ("engine_up", "up", "Whether the engine answers."),
            ("engine_resident_bytes", "memory_bytes", "Memory that the engine's process holds."),
            ("engine_used_bytes", "used_bytes", "Memory that counts toward the engine's limit."),
            ("engine_limit_bytes", "limit_bytes", "The engine's limit on memory."),
        ):
            yield _gauge(name, about, ["engine"], ((e.name, getattr(e, field)) for e in engines))
        with suppress(Unavailable, GraphMissing):
            yield from self._of_the_graph()
        with suppress(redis.RedisError):
            yield from _metered(store.meter.read())

    def _of_the_graph(self) -> Iterator[Metric]:
        site = overview.read(self._services, self._mongodb)
        states = {"awake": site.awake, "hibernating": site.sandboxes - site.awake}
        yield _gauge("sandboxes", "Sandboxes.", ["state"], states.items())
        states = {"queued": site.runs_queued, "running": site.runs_running}
        yield _gauge("runs", "Runs that have not ended.", ["state"], states.items())
        for field, about in (("ready", "Copies in the pool."), ("wanted", "The pool's size.")):
            pools = ((p.scenario, p.dataset, str(p.shard), getattr(p, field)) for p in site.pools)
            yield _gauge(f"pool_{field}", about, ["scenario", "dataset", "shard"], pools)
        queues = ((queue.name, queue.waiting) for queue in site.queues)
        yield _gauge("queue_waiting", "Work that waits in a queue.", ["queue"], queues)
        workers = ((q, sum(q in each.queues for each in site.workers)) for q in overview.QUEUES)
        yield _gauge("workers", "Workers heard from lately.", ["queue"], workers)


def _gauge(name: str, about: str, labels: list[str], rows: Iterable[tuple[object, ...]]) -> Metric:
    family = GaugeMetricFamily(f"forkyard_{name}", about, labels=labels)
    for *values, amount in rows:
        if isinstance(amount, int | float):
            family.add_metric(list(map(str, values)), amount)
    return family


def _metered(amounts: Mapping[Series, float]) -> Iterator[Metric]:
    grouped: dict[str, dict[Labels, dict[int | str, float]]] = defaultdict(dict)
    for (name, labels, part), amount in amounts.items():
        grouped[name].setdefault(labels, {})[part] = amount
    for name in sorted(grouped.keys() & _METERED.keys()):
        keys = [key for key, _ in next(iter(grouped[name]))]
        counter = CounterMetricFamily(f"forkyard_{name}", _METERED[name], labels=keys)
        histogram = HistogramMetricFamily(f"forkyard_{name}", _METERED[name], labels=keys)
        for labels, parts in sorted(grouped[name].items()):
            values = [value for _, value in labels]
            if "total" in parts:
                counter.add_metric(values, parts["total"])
            else:
                counts = accumulate(parts.get(place, 0) for place in range(len(BOUNDS) + 1))
                buckets = list(zip([*map(str, BOUNDS), "+Inf"], counts, strict=True))
                histogram.add_metric(values, buckets, parts.get("sum", 0))
        yield counter if counter.samples else histogram
