"""The ASGI application: Django for HTTP, Channels for sockets."""

import gc
import os
from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.urls import get_resolver, path, re_path


def build() -> Any:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "forkyard.settings.django")
    django_app = get_asgi_application()

    # These read Django's settings as they load.
    from forkyard.web.middleware import BodyLimit
    from forkyard.web.sockets.base import no_such_socket
    from forkyard.web.sockets.routes import SOCKETS
    from workers.wiring import current_yard

    # Load the views and the scenarios now, so that the first visitor doesn't wait for them.
    get_resolver().url_patterns  # noqa: B018
    config = current_yard().store.config
    uploads = {
        "/api/v1/sandboxes/import": config.bundle_bytes,
        "/api/v1/classes/*/roster": config.roster_bytes,
    }
    http = BodyLimit(django_app, config.body_bytes, uploads)
    sockets: list[Any] = [
        *(path(route, socket.as_asgi()) for route, socket in SOCKETS.items()),  # type: ignore[arg-type]
        re_path("", no_such_socket),  # type: ignore[arg-type]
    ]
    return ProtocolTypeRouter({"http": http, "websocket": URLRouter(sockets)})


application = build()
# Spares each full collection a walk through every imported module.
gc.freeze()
