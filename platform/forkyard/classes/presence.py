"""Which seats have a page of the class open. Entries expire by themselves, in Redis."""

import itertools
import secrets
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

import redis
from redis.client import Pipeline

from forkyard import periodic
from forkyard.storage.store import Store

LAPSE_SECONDS = 45
RENEW_SECONDS = 15


@dataclass(frozen=True)
class Presence:
    """One open page."""

    class_id: str
    seat_id: str
    since: int
    page: str = field(default_factory=lambda: secrets.token_hex(4))

    def begin(self, store: Store) -> None:
        """Mark the seat as here until `end`. Call it again if Redis may have restarted."""
        _open[self] = store
        with suppress(redis.RedisError), store.redis.pipeline() as pipeline:
            _extend(pipeline, _key(store, self.class_id), [self], only_present=False)
            pipeline.execute()
        periodic.run_forever(_renew_all)

    def end(self, store: Store) -> None:
        _open.pop(self, None)
        with suppress(redis.RedisError):
            store.redis.zrem(_key(store, self.class_id), self.member)

    @property
    def member(self) -> str:
        return f"{self.seat_id}:{self.since}:{self.page}"


_open: dict[Presence, Store] = {}
_seconds = itertools.count(1)


def _renew_all() -> None:
    """Renew this process's pages together, so that an idle one costs next to nothing."""
    if next(_seconds) % RENEW_SECONDS or not (pages := _open.copy()):
        return
    store, by_class = next(iter(pages.values())), defaultdict(list)
    for page in pages:
        by_class[page.class_id].append(page)
    with suppress(redis.RedisError), store.redis.pipeline() as pipeline:
        for class_id, of_class in by_class.items():
            # One that has ended meanwhile must not come back.
            _extend(pipeline, _key(store, class_id), of_class, only_present=True)
        pipeline.execute()


def _extend(pipeline: Pipeline, key: str, pages: list[Presence], *, only_present: bool) -> None:
    now = time.time()
    pipeline.zadd(key, {page.member: now + LAPSE_SECONDS for page in pages}, xx=only_present)
    pipeline.zremrangebyscore(key, 0, now)
    pipeline.expire(key, LAPSE_SECONDS)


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
