"""Locks that all processes share through Redis, and that waiters get in order of arrival."""

import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import redis

from forkyard import periodic
from forkyard.errors import Refusal

logger = logging.getLogger(__name__)

# A killed holder or waiter stops blocking the queue after these times.
_HOLD_MS = 5000
_WAIT_MS = 1500
_POLL_SECONDS = 0.25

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

_RENEW = "if redis.call('GET', KEYS[2]) == ARGV[1] then redis.call('PEXPIRE', KEYS[2], ARGV[2]) end"


class FairLocks:
    """Each lock is named by a prefix of Redis keys. While Redis is down, nobody has to wait."""

    def __init__(self, client: redis.Redis) -> None:
        self._client = client
        self._take = client.register_script(_TAKE)
        self._leave = client.register_script(_LEAVE)
        self._renew = client.register_script(_RENEW)

    def waiting(self, prefix: str) -> int:
        return int(self._client.zcard(_keys(prefix)[0]))

    @contextmanager
    def hold(self, prefix: str, rank: int, deadline: float, too_late: Refusal) -> Iterator[None]:
        """Wait until `deadline`, on the monotonic clock. A lower rank goes first."""
        keys, ticket = _keys(prefix), secrets.token_hex(8)
        try:
            if not self._wait(prefix, ticket, rank, deadline):
                raise too_late
            with periodic.running(lambda: self._renew(keys, [ticket, _HOLD_MS])):
                yield
        finally:
            with suppress(redis.RedisError):
                self._leave(keys, [ticket, prefix, _WAIT_MS])

    def _wait(self, prefix: str, ticket: str, rank: int, deadline: float) -> bool:
        arguments: list[str | int] = [ticket, prefix, rank, _HOLD_MS, _WAIT_MS]
        try:
            while not self._take(_keys(prefix), arguments):
                if time.monotonic() > deadline:
                    return False
                self._client.blpop([f"{prefix}wake:{ticket}"], _POLL_SECONDS)
        except redis.RedisError:
            logger.warning("Redis is not answering, so work goes ahead without its lock")
        return True


def _keys(prefix: str) -> list[str]:
    return [f"{prefix}queue", f"{prefix}holder"]
