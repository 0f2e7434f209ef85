"""The queue for GRAPH.COPY. A shard can fork only one child process at a time."""

from contextlib import AbstractContextManager
from enum import IntEnum

import redis

from forkyard.graph.errors import GraphBusy
from forkyard.graph.fair_lock import FairLocks

# Installations that share the servers share the slot. No namespace can be called this.
EVERY_NAMESPACE = "forkyard-shared"


class Priority(IntEnum):
    """A lower number is served first."""

    VISITOR = 0
    WHAT_IF = 1
    REFILL = 2


class CopyQueue:
    def __init__(self, client: redis.Redis, namespace: str = EVERY_NAMESPACE) -> None:
        self._locks = FairLocks(client)
        self._namespace = namespace

    def waiting(self, shard: str = "") -> int:
        return self._locks.waiting(self._prefix(shard))

    def slot(
        self, priority: Priority, deadline: float, shard: str = ""
    ) -> AbstractContextManager[None]:
        """Wait for the slot until `deadline`, on the monotonic clock."""
        too_late = GraphBusy("Too many copies are waiting.", code="copy_queue_full")
        return self._locks.hold(self._prefix(shard), priority.value, deadline, too_late)

    def _prefix(self, shard: str) -> str:
        return f"{self._namespace}:copies{shard}:"
