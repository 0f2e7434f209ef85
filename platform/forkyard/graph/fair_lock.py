"""Locks that all processes share through Redis, and that waiters get in order of arrival.

Counts toward a limit can go along with the request for a lock, which saves a round trip.
"""

import logging
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import redis

from forkyard import periodic
from forkyard.errors import Refusal
from forkyard.graph.one_way import OneWay

logger = logging.getLogger(__name__)

# A killed holder or waiter stops blocking the queue after these times.
_HOLD_MS = 5000
_WAIT_MS = 1500
_POLL_SECONDS = 0.25

# The last keys are counted, by the last arguments: an amount and a lifetime for each.
_COUNT = """
local counted, counts = {}, tonumber(ARGV[#ARGV])
for n = 1, counts do
  local key, at = KEYS[#KEYS - counts + n], #ARGV - 2 * (counts - n + 1)
  local total = redis.call('INCRBY', key, ARGV[at])
  redis.call('EXPIRE', key, ARGV[at + 1], 'NX')
  counted[n] = {total, redis.call('TTL', key)}
end
"""

_TAKE = (
    _COUNT
    + """
local queue, holder, ticket, prefix = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
if redis.call('EXISTS', queue) == 0 and redis.call('SET', holder, ticket, 'NX', 'PX', ARGV[4]) then
  return {1, counted}
end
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
  return {1, counted}
end
return {0, counted}
"""
)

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


class Count(NamedTuple):
    key: str
    amount: int
    seconds: int
    """How long the total lasts, from its first amount."""
    check: Callable[[int, int], None]
    """It is given the new total and the seconds that are left, and raises to refuse."""


class FairLocks:
    """Each lock is named by a prefix of Redis keys. While Redis is down, nobody has to wait."""

    def __init__(self, client: redis.Redis, one_way: OneWay | None = None) -> None:
        self._client, self._one_way = client, one_way or OneWay(client)
        self._count = client.register_script(_COUNT + "return counted")
        self._take = client.register_script(_TAKE)
        self._leave = client.register_script(_LEAVE)
        self._renew = client.register_script(_RENEW)

    def waiting(self, prefix: str) -> int:
        return int(self._client.zcard(_keys(prefix)[0]))

    def count(self, counts: Sequence[Count]) -> None:
        """While Redis is down, nothing is counted."""
        with suppress(redis.RedisError):
            _check(counts, self._count([each.key for each in counts], _amounts(counts)))

    @contextmanager
    def hold(
        self,
        prefix: str,
        rank: int,
        deadline: float,
        too_late: Refusal,
        counts: Sequence[Count] = (),
        *,
        confirm_release: bool = True,
    ) -> Iterator[None]:
        """Wait until `deadline`, on the monotonic clock. A lower rank goes first.

        A release that isn't confirmed saves a round trip, but the lock may be held a moment longer.
        """
        keys, ticket = _keys(prefix), secrets.token_hex(8)
        try:
            if not self._wait(prefix, ticket, rank, deadline, counts):
                raise too_late
            with periodic.running(lambda: self._renew(keys, [ticket, _HOLD_MS])):
                yield
        finally:
            if confirm_release:
                with suppress(redis.RedisError):
                    self._leave(keys, [ticket, prefix, _WAIT_MS])
            else:
                self._one_way.send("EVAL", _LEAVE, len(keys), *keys, ticket, prefix, _WAIT_MS)

    def _wait(
        self, prefix: str, ticket: str, rank: int, deadline: float, counts: Sequence[Count]
    ) -> bool:
        arguments: list[str | int] = [ticket, prefix, rank, _HOLD_MS, _WAIT_MS]
        try:
            while True:
                keys = [*_keys(prefix), *(each.key for each in counts)]
                taken, totals = self._take(keys, [*arguments, *_amounts(counts)])
                _check(counts, totals)
                if taken or time.monotonic() > deadline:
                    return bool(taken)
                counts = ()
                self._client.blpop([f"{prefix}wake:{ticket}"], _POLL_SECONDS)
        except redis.RedisError:
            logger.warning("Redis is not answering, so work goes ahead without its lock")
        return True


def _keys(prefix: str) -> list[str]:
    return [f"{prefix}queue", f"{prefix}holder"]


def _amounts(counts: Sequence[Count]) -> list[int]:
    return [*(number for each in counts for number in (each.amount, each.seconds)), len(counts)]


def _check(counts: Sequence[Count], totals: Sequence[Sequence[int]]) -> None:
    for count, (total, seconds_left) in zip(counts, totals, strict=True):
        count.check(total, seconds_left)
