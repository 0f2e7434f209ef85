"""Counters and histograms, summed over all processes in the plain Redis.

They start again when Redis does, which Prometheus expects of a counter.
"""

import json
import threading
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

import redis

from forkyard import periodic

BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 120.0)

Labels = tuple[tuple[str, str], ...]


class Series(NamedTuple):
    name: str
    labels: Labels
    part: int | str
    """A bucket's place among the bounds, `sum`, or a counter's `total`."""


class Meter:
    def __init__(self, client: redis.Redis, namespace: str) -> None:
        self._client = client
        self._key = f"{namespace}:meter"
        self._unsent: dict[Series, float] = defaultdict(float)
        self._changing = threading.Lock()

    def count(self, name: str, **labels: str) -> None:
        self._add(Series(name, tuple(labels.items()), "total"), 1)

    def observe(self, name: str, seconds: float, **labels: str) -> None:
        self._add(Series(name, tuple(labels.items()), bisect_left(BOUNDS, seconds)), 1)
        self._add(Series(name, tuple(labels.items()), "sum"), seconds)

    def read(self) -> dict[Series, float]:
        self._flush()
        stored = ((json.loads(key), n) for key, n in self._client.hgetall(self._key).items())
        return {
            Series(name, tuple(map(tuple, labels)), part): float(amount)
            for (name, labels, part), amount in stored
        }

    def _add(self, series: Series, amount: float) -> None:
        with self._changing:
            self._unsent[series] += amount
        periodic.run_forever(self._flush)

    def _flush(self) -> None:
        with self._changing:
            unsent, self._unsent = self._unsent, defaultdict(float)
        with suppress(redis.RedisError), self._client.pipeline(transaction=False) as pipeline:
            for series, amount in unsent.items():
                pipeline.hincrbyfloat(self._key, json.dumps(series), amount)
            pipeline.execute()
