"""Rate limits, counted by the minute in the plain Redis."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import redis

from forkyard.errors import OverQuota, Refusal
from forkyard.graph.fair_lock import Count
from forkyard.storage.store import Store, hashed

WINDOW_SECONDS = 60


def spend(store: Store, what: str, who: str, limit: int) -> None:
    """Count one of `what` against `who`. While Redis is down, nothing is counted."""
    store.fair_locks.count([one(store, what, who, limit)])


def one(store: Store, what: str, who: str, limit: int) -> Count:
    def check(count: int, seconds_left: int) -> None:
        if count > limit:
            raise OverQuota(
                f"That is more than {limit:,} {what} in a minute. Wait a moment.",
                code="rate_limited",
                retry_after=max(seconds_left, 1),
            )

    return Count(_key(store, what, who), 1, WINDOW_SECONDS, check)


@contextmanager
def failures(store: Store, what: str, who: str, limit: int, kind: type[Refusal]) -> Iterator[None]:
    """Count the block against the limit only if it raises `kind`.

    It is counted first and refunded afterwards, so that parallel guesses can't pass the limit.
    """
    spend(store, what, who, limit)
    failed = False
    try:
        yield
    except kind:
        failed = True
        raise
    finally:
        with suppress(redis.RedisError):
            if not failed and int(store.redis.decr(key := _key(store, what, who))) <= 0:
                store.redis.delete(key)


def _key(store: Store, what: str, who: str) -> str:
    return f"{store.config.namespace}:rate:{hashed(what, who)}"
