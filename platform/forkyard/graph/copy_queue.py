"""Turns at a server's one fork slot, shared by all processes through the plain Redis."""

import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum

import redis

from forkyard.graph.errors import GraphBusy

logger = logging.getLogger(__name__)

# A killed holder or waiter stops blocking the queue after these times.
_HOLD_MS = 5000
_WAIT_MS = 1500
_NAP_SECONDS = 0.25

_TAKE = """
local queue, holder, ticket, prefix = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
local time = redis.call('TIME')
redis.call('ZADD', queue, 'NX', ARGV[3] * 1e13 + time[1] * 1e3 + time[2] / 1e3, ticket)
redis.call('SET', prefix .. 'alive:' .. ticket, 1, 'PX', ARGV[5])
local head = redis.call('ZRANGE', queue, 0, 0)[1]
while redis.call('EXISTS', prefix .. 'alive:' .. head) == 0 do
  redis.call('ZREM', queue, head)
  head = redis.call('ZRANGE', queue, 0, 0)[1]
end
if head == ticket and redis.call('SET', holder, ticket, 'NX', 'PX', ARGV[4]) then
  redis.call('ZREM', queue, ticket)
  return 1
end
return 0
"""

_LEAVE = """
local queue, holder, ticket, prefix = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
redis.call('ZREM', queue, ticket)
if redis.call('GET', holder) == ticket then redis.call('DEL', holder) end
local head = redis.call('ZRANGE', queue, 0, 0)[1]
if head then
  redis.call('RPUSH', prefix .. 'wake:' .. head, 1)
  redis.call('PEXPIRE', prefix .. 'wake:' .. head, ARGV[3])
end
"""


class Priority(IntEnum):
    """Lower goes first."""

    VISITOR = 0
    WHAT_IF = 1
    REFILL = 2


class CopyQueue:
    def __init__(self, client: redis.Redis, namespace: str) -> None:
        self._client = client
        self._prefix = f"{namespace}:copies:"
        self._keys = [f"{self._prefix}queue", f"{self._prefix}holder"]
        self._take = client.register_script(_TAKE)
        self._leave = client.register_script(_LEAVE)

    def waiting(self) -> int:
        return int(self._client.zcard(self._keys[0]))

    @contextmanager
    def turn(self, priority: Priority, deadline: float) -> Iterator[None]:
        """Wait for the slot until `deadline`, on the monotonic clock."""
        ticket = secrets.token_hex(8)
        try:
            self._wait(ticket, priority, deadline)
            yield
        finally:
            with suppress(redis.RedisError):
                self._leave(self._keys, [ticket, self._prefix, _WAIT_MS])

    def _wait(self, ticket: str, priority: Priority, deadline: float) -> None:
        arguments: list[str | int] = [ticket, self._prefix, priority.value, _HOLD_MS, _WAIT_MS]
        try:
            while not self._take(self._keys, arguments):
                if time.monotonic() > deadline:
                    raise GraphBusy("Too many copies are waiting.", code="copy_queue_full")
                self._client.blpop([f"{self._prefix}wake:{ticket}"], _NAP_SECONDS)
        except redis.RedisError:
            # Order is a courtesy: a copy that collides is retried.
            logger.warning("Redis is not answering, so a copy goes unqueued")
