"""The ASGI application: Django for HTTP, Channels for sockets, and MCP beside them."""

import gc
import sys
from fnmatch import fnmatchcase
from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import path, re_path

from forkyard.web.common.wsgi_bridge import load_everything


def build() -> Any:
    load_everything()

    # These read Django's settings as they load.
    from forkyard.assignments import course_file
    from forkyard.web.common.middleware import BodyLimit, SafeHeaders
    from forkyard.web.common.request_scheduler import RequestScheduler
    from forkyard.web.mcp.mount import PATHS, McpMount
    from forkyard.web.sockets.base import no_such_socket
    from forkyard.web.sockets.routes import SOCKETS
    from workers.wiring import current_services

    config = current_services().store.config
    uploads = {
        "/api/v1/sandboxes/import": config.bundle_bytes,
        "/api/v1/classes/*/roster": config.roster_bytes,
        "/api/v1/classes/*/course": course_file.MAX_BYTES,
        "/api/v1/imports": config.upload_bytes,
        "/api/v1/import-previews": config.upload_bytes,
    }
    # The console has a scheduler of its own, so that no write waits behind a query.
    scheduler, console = (RequestScheduler(config.turn_wait_seconds) for _ in range(2))
    mcp = McpMount(scheduler, console)

    async def route(scope: dict[str, Any], receive: Any, send: Any) -> None:
        asks_console = fnmatchcase(scope["path"], "/api/v1/sandboxes/*/query")
        app = mcp if scope["path"] in PATHS else console if asks_console else scheduler
        await app(scope, receive, send)

    http = BodyLimit(route, config.body_bytes, uploads)
    sockets: list[Any] = [
        *(path(route, socket.as_asgi()) for route, socket in SOCKETS.items()),  # type: ignore[arg-type]
        re_path("", no_such_socket),  # type: ignore[arg-type]
    ]
    return ProtocolTypeRouter(
        {"http": SafeHeaders(http), "websocket": SafeHeaders(URLRouter(sockets))}
    )


application = build()
# Spares each full collection a walk through every imported module.
gc.freeze()
# A request gives up the interpreter at each statement. Beside one that computes, it would wait
# for the default 5 ms every time to get it back.
sys.setswitchinterval(0.0003)
