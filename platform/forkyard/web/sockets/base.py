"""The base of every socket: it polls when notified, or now and then, and sends what is new."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from typing import Any, TypeVar

import redis
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import get_channel_layer
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest

from forkyard.core.caller import Caller
from forkyard.errors import Refusal
from forkyard.runs.feed import Message
from forkyard.settings.layer import GROUP_SECONDS
from forkyard.web.common import callers, problems
from forkyard.web.common.middleware import send_response
from workers.wiring import current_services

logger = logging.getLogger(__name__)

T = TypeVar("T")

RETRY_SECONDS = 2
PING_SECONDS = 20
CLOSE_CODE_BASE = 4000
_LAYER_FAULTS = (redis.RedisError, OSError)

# Few enough that a whole class, woken at once, leaves room for requests.
_pollers = ThreadPoolExecutor(8, thread_name_prefix="socket")


class PollingSocket(AsyncJsonWebsocketConsumer):
    # Channels would close the socket with Redis. This consumer listens by itself, and polls on.
    channel_layer_alias = "none"

    poll_seconds: float = 2
    min_pause_seconds: float = 0
    over = False

    def poll(self, caller: Caller) -> list[Message]:
        """The messages for what has happened since the last call. It runs in a thread."""
        raise NotImplementedError

    def groups_to_join(self) -> list[str]:
        """The channel groups that notify it. This is asked after the first poll."""
        raise NotImplementedError

    def leave(self) -> None:
        """Clean up after the socket closes. It runs in a thread."""

    @property
    def subject(self) -> str:
        return str(self.scope["url_route"]["kwargs"]["id"])

    async def connect(self) -> None:
        self.request = ASGIRequest({**self.scope, "method": "GET"}, BytesIO())
        self._woken = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []
        try:
            self.request.get_host()
            callers.check_origin(self.request)
            first = await self._poll_in_thread()
        except DisallowedHost as error:
            await deny(self.base_send, problems.bad_request(self.request, error))
        except Refusal as refusal:
            await deny(self.base_send, problems.refused(refusal))
        else:
            await self.accept()
            self._tasks = [
                asyncio.create_task(job) for job in (self._listen(), self._send_messages(first))
            ]

    async def receive(self, *_: Any, **__: Any) -> None:
        """Messages from the client are ignored."""

    async def disconnect(self, code: int) -> None:
        for task in self._tasks:
            task.cancel()
        await _in_thread(self.leave)

    async def _poll_in_thread(self) -> list[Message]:
        # The grant is checked each time, so signing out ends the stream.
        services = current_services()
        return await _in_thread(
            lambda: self.poll(Caller(services, callers.identify(services.store, self.request)))
        )

    async def _send_messages(self, messages: list[Message]) -> None:
        spoke_at = time.monotonic()
        try:
            while True:
                if not messages and time.monotonic() - spoke_at > PING_SECONDS:
                    messages = [{"type": "ping"}]
                for message in messages:
                    await self.send_json(message)
                    spoke_at = time.monotonic()
                if self.over:
                    break
                await asyncio.sleep(self.min_pause_seconds)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), self.poll_seconds)
                self._woken.clear()
                messages = await self._poll_in_thread()
        except Refusal as refusal:
            await self.close(CLOSE_CODE_BASE + refusal.status, refusal.code)
        except OSError:
            logger.debug("The client left in mid-message")
        except Exception:
            logger.exception("The socket %s failed", self.request.path)
            await self.close(CLOSE_CODE_BASE + 500, "server_error")
        else:
            await self.close(1000)

    async def _listen(self) -> None:
        layer: Any = get_channel_layer()
        groups, channel = self.groups_to_join(), await layer.new_channel()
        try:
            while True:
                try:
                    for group in groups:
                        await layer.group_add(group, channel)
                    join_again_at = time.monotonic() + GROUP_SECONDS / 2
                    with suppress(TimeoutError):
                        while True:
                            # The first poll covers whatever happened before the groups were joined.
                            self._woken.set()
                            waiting = join_again_at - time.monotonic()
                            await asyncio.wait_for(layer.receive(channel), waiting)
                except _LAYER_FAULTS:
                    await asyncio.sleep(RETRY_SECONDS)
        finally:
            with suppress(*_LAYER_FAULTS):
                for group in groups:
                    await layer.group_discard(group, channel)


async def _in_thread(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_pollers, work)


async def deny(send: Any, response: Any) -> None:
    """Refuse the handshake with the same status and document as over HTTP."""
    await send_response(send, response, "websocket.http")


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await deny(send, problems.not_found(ASGIRequest({**scope, "method": "GET"}, BytesIO())))
