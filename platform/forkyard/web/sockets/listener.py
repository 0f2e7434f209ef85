"""One subscription for each web process, which wakes the sockets that a notification names.

Channels' Redis layer isn't used: it forgets its groups when Redis restarts, and tells no socket.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import redis
import redis.asyncio

from forkyard.storage import notifications
from workers.wiring import current_services

RETRY_SECONDS = 1
SILENT_SECONDS = 10


class Listener:
    def __init__(self) -> None:
        self.connected = False
        self._groups: dict[asyncio.Event, frozenset[str]] = {}
        self._members = defaultdict[str, set[asyncio.Event]](set)
        self._task = asyncio.create_task(self._keep_listening())

    def follow(self, woken: asyncio.Event, groups: Iterable[str]) -> None:
        """Have these groups, and no others, set the event. With none, it is forgotten."""
        before, now = self._groups.pop(woken, frozenset()), frozenset(groups)
        for group in before - now:
            self._members[group].discard(woken)
            if not self._members[group]:
                del self._members[group]
        for group in now - before:
            self._members[group].add(woken)
            # Its news may have come just before.
            woken.set()
        if now:
            self._groups[woken] = now

    async def _keep_listening(self) -> None:
        while True:
            with suppress(redis.RedisError, OSError):
                await self._listen()
            if self.connected:
                self._set_connected(False)
            await asyncio.sleep(RETRY_SECONDS)

    async def _listen(self) -> None:
        """Returns if Redis doesn't answer a ping."""
        store, pinged = current_services().store, False
        client = redis.asyncio.Redis.from_url(
            store.config.redis_url, decode_responses=True, protocol=2, socket_connect_timeout=1
        )
        async with client, client.pubsub() as subscription:
            await subscription.subscribe(notifications.channel(store))
            while (message := await subscription.get_message(timeout=SILENT_SECONDS)) or not pinged:
                if pinged := message is None:
                    await subscription.ping()
                elif message["type"] == "subscribe":
                    self._set_connected(True)
                elif message["type"] == "message":
                    for group in message["data"].split():
                        for woken in self._members.get(group, ()):
                            woken.set()

    def _set_connected(self, connected: bool) -> None:
        """Notifications may have been missed, so every socket looks."""
        self.connected = connected
        for woken in self._groups:
            woken.set()


@cache
def listener() -> Listener:
    """Call it in the event loop."""
    return Listener()
