"""A run's socket. The journal is the truth; the channel layer only says when to look."""

import asyncio
import logging
import time
from contextlib import suppress
from io import BytesIO
from typing import Any

import redis
from asgiref.sync import sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import get_channel_layer
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest

from forkyard.errors import Refusal
from forkyard.runs.desk import Desk
from forkyard.runs.feed import Feed, Message
from forkyard.settings.layer import run_group
from forkyard.web import callers, problems
from forkyard.web.endpoint import whole_number
from forkyard.web.middleware import send_response
from workers.wiring import current_yard

logger = logging.getLogger(__name__)

POLL_SECONDS = 2
PING_SECONDS = 20
CLOSE_CODE_BASE = 4000
_LAYER_FAULTS = (redis.RedisError, OSError)


class RunSocket(AsyncJsonWebsocketConsumer):
    # Channels would close the socket with Redis. This consumer listens by itself, and polls on.
    channel_layer_alias = "none"

    async def connect(self) -> None:
        self._request = ASGIRequest({**self.scope, "method": "GET"}, BytesIO())
        self._woken = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []
        try:
            self._request.get_host()
            callers.check_origin(self._request)
            after = whole_number(self._request.GET.get("after"), "after", 0, 0, 10**9)
            self._feed = Feed(self.scope["url_route"]["kwargs"]["id"], after)
            first = await self._news()
        except DisallowedHost as error:
            await deny(self.base_send, problems.bad_request(self._request, error))
        except Refusal as refusal:
            await deny(self.base_send, problems.refused(refusal))
        else:
            await self.accept()
            self._tasks = [asyncio.create_task(job) for job in (self._listen(), self._tell(first))]

    async def receive(self, *_: Any, **__: Any) -> None:
        """The client has nothing to say."""

    async def disconnect(self, code: int) -> None:
        for task in self._tasks:
            task.cancel()

    async def _news(self) -> list[Message]:
        def look() -> list[Message]:
            # The grant is checked each time, so signing out ends the stream.
            yard = current_yard()
            return self._feed.news(Desk(yard, callers.identify(yard.store, self._request)))

        return await sync_to_async(look, thread_sensitive=False)()

    async def _tell(self, messages: list[Message]) -> None:
        spoke_at = time.monotonic()
        try:
            while True:
                if not messages and time.monotonic() - spoke_at > PING_SECONDS:
                    messages = [{"type": "ping"}]
                for message in messages:
                    await self.send_json(message)
                    spoke_at = time.monotonic()
                if self._feed.over:
                    break
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), POLL_SECONDS)
                self._woken.clear()
                messages = await self._news()
        except Refusal as refusal:
            await self.close(CLOSE_CODE_BASE + refusal.status, refusal.code)
        except OSError:
            logger.debug("The client left in mid-message")
        except Exception:
            logger.exception("The socket of run %s failed", self._feed.run_id)
            await self.close(CLOSE_CODE_BASE + 500, "server_error")
        else:
            await self.close(1000)

    async def _listen(self) -> None:
        layer: Any = get_channel_layer()
        group, channel = run_group(self._feed.run_id), await layer.new_channel()
        try:
            while True:
                with suppress(*_LAYER_FAULTS):
                    await layer.group_add(group, channel)
                    while True:
                        # The first look covers whatever happened before the group was joined.
                        self._woken.set()
                        await layer.receive(channel)
                await asyncio.sleep(POLL_SECONDS)
        finally:
            with suppress(*_LAYER_FAULTS):
                await layer.group_discard(group, channel)


async def deny(send: Any, response: Any) -> None:
    """Refuse the handshake with the same status and document as over HTTP."""
    await send_response(send, response, "websocket.http")


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await deny(send, problems.not_found(ASGIRequest({**scope, "method": "GET"}, BytesIO())))
