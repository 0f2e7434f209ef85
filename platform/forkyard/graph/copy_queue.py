"""Turns at each shard's one fork slot, which each GRAPH.COPY needs."""

from contextlib import AbstractContextManager
from enum import IntEnum

import redis

from forkyard.graph.errors import GraphBusy
from forkyard.graph.turnstile import Turnstiles

# Installations that share the servers share the slot. No namespace can be called this.
EVERY_NAMESPACE = "forkyard-shared"


class Priority(IntEnum):
    """Lower goes first."""

    VISITOR = 0
    WHAT_IF = 1
    REFILL = 2


class CopyQueue:
    def __init__(self, client: redis.Redis, namespace: str = EVERY_NAMESPACE) -> None:
        self._turnstiles = Turnstiles(client)
        self._namespace = namespace

    def waiting(self, shard: str = "") -> int:
        return self._turnstiles.waiting(self._prefix(shard))

    def turn(
        self, priority: Priority, deadline: float, shard: str = ""
    ) -> AbstractContextManager[None]:
        """Wait for the slot until `deadline`, on the monotonic clock."""
        too_late = GraphBusy("Too many copies are waiting.", code="copy_queue_full")
        return self._turnstiles.turn(self._prefix(shard), priority.value, deadline, too_late)

    def _prefix(self, shard: str) -> str:
        return f"{self._namespace}:copies{shard}:"
