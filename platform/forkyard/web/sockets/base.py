"""The base of every socket: when notified, it reads its state and sends what is new."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from typing import Any, TypeVar

from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from pydantic_core import to_json

from forkyard.core.caller import Caller
from forkyard.errors import Refusal
from forkyard.runs.feed import Message
from forkyard.storage.notifications import access_group
from forkyard.web.common import callers, problems
from forkyard.web.common.middleware import send_response
from forkyard.web.sockets.listener import listener
from workers.wiring import current_services

logger = logging.getLogger(__name__)

T = TypeVar("T")

PING_SECONDS = 20
CLOSE_CODE_BASE = 4000
# A notification is lost if its sender dies, or can't reach a Redis that this process can.
IDLE_POLL_SECONDS = 600
WITHOUT_REDIS_POLL_SECONDS = 15

# Few enough that a whole class, woken at once, leaves room for requests.
_pollers = ThreadPoolExecutor(8, thread_name_prefix="socket")


class PollingSocket(AsyncWebsocketConsumer):
    poll_seconds: float = IDLE_POLL_SECONDS
    """Make it shorter only while something changes with time alone."""
    min_pause_seconds: float = 0
    over = False

    def poll(self, caller: Caller) -> list[Message]:
        """The messages for what has happened since the last call. It runs in a thread."""
        raise NotImplementedError

    def groups_to_join(self) -> list[str]:
        """The groups whose notifications wake it. This is asked after each poll."""
        raise NotImplementedError

    def leave(self) -> None:
        """Clean up after the socket closes. It runs in a thread."""

    @property
    def subject(self) -> str:
        return str(self.scope["url_route"]["kwargs"]["id"])

    @property
    def sandbox_id(self) -> str:
        """The sandbox that each poll enters first, if any. It is read along with the token."""
        return ""

    async def connect(self) -> None:
        self.request = ASGIRequest({**self.scope, "method": "GET"}, BytesIO())
        self._woken = asyncio.Event()
        self._sending: asyncio.Task[None] | None = None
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
            self._sending = asyncio.create_task(self._send_messages(first))

    async def receive(self, *_: Any, **__: Any) -> None:
        """Messages from the client are ignored."""

    async def disconnect(self, code: int) -> None:
        if self._sending:
            self._sending.cancel()
        await _in_thread(self.leave)

    async def _poll_in_thread(self) -> list[Message]:
        return await _in_thread(self._poll_as_caller)

    def _poll_as_caller(self) -> list[Message]:
        """The grant is checked each time, so signing out ends the stream."""
        caller = callers.caller_of(current_services(), self.request, self.sandbox_id)
        self._access = [access_group(caller.grant.owner), access_group(caller.address)]
        return self.poll(caller)

    async def _send_messages(self, messages: list[Message]) -> None:
        self._ping_at = time.monotonic() + PING_SECONDS
        try:
            while True:
                for message in messages:
                    await self._say(message)
                if self.over:
                    break
                listener().follow(self._woken, [*self._access, *self.groups_to_join()])
                await asyncio.sleep(self.min_pause_seconds)
                await self._wait_for_news()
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
        finally:
            listener().follow(self._woken, [])

    async def _wait_for_news(self) -> None:
        most = IDLE_POLL_SECONDS if listener().connected else WITHOUT_REDIS_POLL_SECONDS
        poll_at = time.monotonic() + min(self.poll_seconds, most)
        while True:
            if time.monotonic() >= self._ping_at:
                await self._say({"type": "ping"})
            with suppress(TimeoutError):
                async with asyncio.timeout(min(poll_at, self._ping_at) - time.monotonic()):
                    await self._woken.wait()
            if self._woken.is_set() or time.monotonic() >= poll_at:
                return self._woken.clear()

    async def _say(self, message: Message) -> None:
        await self.send(to_json(message).decode())
        self._ping_at = time.monotonic() + PING_SECONDS


async def _in_thread(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_pollers, work)


async def deny(send: Any, response: Any) -> None:
    """Refuse the handshake with the same status and document as over HTTP."""
    await send_response(send, response, "websocket.http")


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await deny(send, problems.not_found(ASGIRequest({**scope, "method": "GET"}, BytesIO())))
