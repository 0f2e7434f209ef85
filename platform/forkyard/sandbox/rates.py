"""Rate limits, counted by the minute in the plain Redis."""

import redis

from forkyard.errors import OverQuota
from forkyard.sandbox.store import Store, hashed

WINDOW_SECONDS = 60


def spend(store: Store, what: str, who: str, limit: int) -> None:
    """Count one of `what` against `who`. While Redis is down, nothing is counted."""
    key = f"{store.config.namespace}:rate:{hashed(what, who)}"
    try:
        with store.redis.pipeline() as pipeline:
            pipeline.incr(key)
            pipeline.expire(key, WINDOW_SECONDS, nx=True)
            pipeline.ttl(key)
            count, _, seconds_left = pipeline.execute()
    except redis.RedisError:
        return
    if count > limit:
        raise OverQuota(
            f"That is more than {limit:,} {what} in a minute. Wait a moment.",
            code="rate_limited",
            retry_after=max(seconds_left, 1),
        )
