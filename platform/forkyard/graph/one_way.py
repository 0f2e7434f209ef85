"""Commands to the plain Redis whose replies nobody waits for, so that they cost no round trip."""

import os
import threading
from contextlib import suppress

import hiredis
import redis
from redis.connection import AbstractConnection


class OneWay:
    """A command is lost if Redis is down, so send only what may be."""

    def __init__(self, client: redis.Redis) -> None:
        self._pool = client.connection_pool
        # A forked child has its own, since it may inherit a lock that is held.
        self._by_process: dict[int, tuple[threading.Lock, AbstractConnection]] = {}

    def send(self, *words: str | int) -> None:
        if (own := self._by_process.get(pid := os.getpid())) is None:
            made = self._pool.connection_class(**self._pool.connection_kwargs)
            own = self._by_process.setdefault(pid, (threading.Lock(), made))
        lock, connection = own
        # While one thread waits for a Redis that doesn't answer, the others needn't.
        if not lock.acquire(timeout=1):
            return
        try:
            # Reading the earlier replies also shows whether Redis has closed the connection.
            with suppress(redis.RedisError):
                while connection.is_connected and connection.can_read():
                    connection.read_response()
            with suppress(redis.RedisError):
                connection.send_packed_command([hiredis.pack_command(words)])  # type: ignore[no-untyped-call, arg-type]
        finally:
            lock.release()
