"""Which forks have a living user. Each says so every second, so a killed one's are soon known."""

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
        signs = self._client.mget([f"{name}:held" for name in names]) if names else []
        return {name for name, sign in zip(names, signs, strict=True) if sign}
