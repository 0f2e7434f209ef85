"""Passes an ASGI request to Django's WSGI handler, in one plain function call.

The request scheduler needs a plain call, to time it and to send it to another process. It is also
cheaper than the libraries' bridges: see docs/architecture.md.
"""

import os
from functools import cache
from io import BytesIO
from typing import Any, NamedTuple

from asgiref.wsgi import WsgiToAsgiInstance
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from forkyard.web.common.request_token import TOKEN_KEY
from workers.wiring import current_services

Scope = dict[str, Any]


class PlainResponse(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    content: bytes


@cache
def django_app() -> WSGIHandler:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "forkyard.settings.django")
    return get_wsgi_application()


def load_everything() -> None:
    """Import the views and the scenarios now, so that the first visitor doesn't wait for them."""
    django_app()
    get_resolver().url_patterns  # noqa: B018
    current_services()


def call_django(scope: Scope, body: bytes) -> PlainResponse:
    headers = list[tuple[bytes, bytes]]()
    # In WSGI, X_Forwarded_For would pass for the header that a proxy vouches for.
    scope = scope | {"headers": [each for each in scope["headers"] if b"_" not in each[0]]}
    translator: Any = WsgiToAsgiInstance(None, duplicate_header_limit=None)  # type: ignore[no-untyped-call]
    translator.scope = scope
    environ = translator.build_environ(scope | {"query_string": b""}, BytesIO(body))
    environ["QUERY_STRING"] = scope["query_string"].decode("latin-1")
    environ[TOKEN_KEY] = scope[TOKEN_KEY]

    def start(_status: str, named: list[tuple[str, str]], *_: Any) -> Any:
        headers.extend((name.encode(), value.strip().encode("latin-1")) for name, value in named)

    response: Any = django_app()(environ, start)
    try:
        content = b"".join(response)
    finally:
        response.close()
    return PlainResponse(response.status_code, headers, content)
