"""The SDK's stateless transport, behind the site's own checks. It starts on first use."""

import asyncio
from contextvars import Context
from importlib import import_module
from io import BytesIO
from typing import Any

from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest

from forkyard.errors import Refusal
from forkyard.web.common import callers, problems
from forkyard.web.common.middleware import send_response
from forkyard.web.common.request_scheduler import RequestScheduler
from forkyard.web.common.wsgi_bridge import Scope
from forkyard.web.mcp.tool_calls import CONNECTION, Connection
from workers.wiring import current_services

PATHS = "/mcp", "/mcp/"


class McpMount:
    def __init__(self, scheduler: RequestScheduler, console: RequestScheduler) -> None:
        self._schedulers = scheduler, console
        self._manager: asyncio.Future[Any] | None = None
        self._serving: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Any, send: Any) -> None:
        request = ASGIRequest(scope, BytesIO())
        try:
            request.get_host()
            callers.check_origin(request)
            connection = Connection.of(current_services(), request)
        except DisallowedHost as error:
            await send_response(send, problems.bad_request(request, error))
        except Refusal as refusal:
            await send_response(send, problems.refused(refusal))
        else:
            manager = await self._started()
            await manager.handle_request(scope | {CONNECTION: connection}, receive, send)

    async def _started(self) -> Any:
        if self._manager is None:
            self._manager = asyncio.get_running_loop().create_future()
            self._serving = asyncio.create_task(self._serve(self._manager), context=Context())
        return await asyncio.shield(self._manager)

    async def _serve(self, ready: asyncio.Future[Any]) -> None:
        """The manager must be entered and left by one task, which lasts as long as the server."""
        try:
            # The SDK takes most of a second to load, which other requests shouldn't wait for.
            server = await asyncio.to_thread(import_module, "forkyard.web.mcp.server")
            manager = server.manager(*self._schedulers)
            async with manager.run():
                ready.set_result(manager)
                await asyncio.Event().wait()
        except Exception as error:
            self._manager = None
            if not ready.done():
                ready.set_exception(error)
            raise
