"""Which seats have a page of the class open. Entries expire by themselves, in Redis."""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field

import redis

from forkyard.storage.store import Store

LAPSE_SECONDS = 45


@dataclass(frozen=True)
class Presence:
    """One open page."""

    class_id: str
    seat_id: str
    since: int
    page: str = field(default_factory=lambda: secrets.token_hex(4))

    def renew(self, store: Store) -> None:
        key, now = _key(store, self.class_id), time.time()
        with suppress(redis.RedisError), store.redis.pipeline() as pipeline:
            pipeline.zadd(key, {self._member: now + LAPSE_SECONDS})
            pipeline.zremrangebyscore(key, 0, now)
            pipeline.expire(key, LAPSE_SECONDS)
            pipeline.execute()

    def end(self, store: Store) -> None:
        with suppress(redis.RedisError):
            store.redis.zrem(_key(store, self.class_id), self._member)

    @property
    def _member(self) -> str:
        return f"{self.seat_id}:{self.since}:{self.page}"


def here_since(store: Store, class_id: str) -> dict[str, int]:
    """For each seat that is here, when its oldest open page was opened."""
    try:
        members = store.redis.zrangebyscore(_key(store, class_id), time.time(), "+inf")
    except redis.RedisError:
        return {}
    pages = (str(member).split(":") for member in sorted(members, key=str, reverse=True))
    return {seat_id: int(since) for seat_id, since, _ in pages}


def _key(store: Store, class_id: str) -> str:
    return f"{store.config.namespace}:presence:{class_id}"
