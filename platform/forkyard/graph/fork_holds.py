"""Marks the forks that are in use. A mark expires soon after its process is killed."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

import redis

from forkyard import periodic

HOLD_SECONDS = 3


class ForkHolds:
    def __init__(self, client: redis.Redis) -> None:
        self._client = client

    def holding(self, name: str) -> AbstractContextManager[None]:
        return periodic.running(lambda: self._client.set(f"{name}:held", 1, ex=HOLD_SECONDS))

    def held(self, names: Sequence[str]) -> set[str]:
        marks = self._client.mget([f"{name}:held" for name in names]) if names else []
        return {name for name, mark in zip(names, marks, strict=True) if mark}
