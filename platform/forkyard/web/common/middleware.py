"""Guards around every request."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse

from forkyard.errors import BadInput, TooLarge
from forkyard.web.common.problems import bad_request, refused

View = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def own_origin_only(get_response: View) -> View:
    """Refuse unknown host names, and let pages load nothing from elsewhere."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            request.get_host()
        except DisallowedHost as error:  # Django would log a traceback for each
            return bad_request(request, error)
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        response.setdefault("Cache-Control", "no-store")
        response["Content-Length"] = len(response.content)
        return response

    return middleware


class SafeHeaders:
    """Refuses or cleans what would make Django fail while it parses a request, before any view."""

    def __init__(self, app: Any) -> None:
        self._app = app

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        most = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        if scope["query_string"].count(b"&") >= most:
            refusal = BadInput(f"The address has over {most:,} parameters.")
            protocol = "http" if scope["type"] == "http" else "websocket.http"
            await send_response(send, refused(refusal), protocol)
            return
        headers = [
            (name, _bare_type(value) if name == b"content-type" else value)
            for name, value in scope["headers"]
        ]
        await self._app(scope | {"headers": headers}, receive, send)


def _bare_type(content_type: bytes) -> bytes:
    """A file's bytes tell its encoding. Django would read the query in the body's charset too."""
    kind, *parameters = content_type.split(b";")
    boundary = (each for each in parameters if each.strip().lower().startswith(b"boundary="))
    return b";".join([kind, *boundary])


class BodyLimit:
    """Refuses a large body. Django would spool one of any size to disk before a view saw it."""

    # A client that is still sending when the socket closes never sees the refusal.
    DRAINED_BYTES = 64 * 1024 * 1024

    def __init__(self, app: Any, limit: int, by_path: Mapping[str, int]) -> None:
        """`by_path` has other limits, each for the paths that match a pattern."""
        self._app = app
        self._limit = limit
        self._by_path = by_path

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        own = (most for each, most in self._by_path.items() if fnmatchcase(scope["path"], each))
        limit = next(own, self._limit)
        chunks, size, more = [], 0, True
        while more and size <= limit + self.DRAINED_BYTES:
            message = await receive()
            if message["type"] != "http.request":
                return
            size += len(message.get("body", b""))
            more = message.get("more_body", False)
            if size <= limit:
                chunks.append(message.get("body", b""))
        if size > limit:
            refusal = TooLarge(f"The body is over the limit of {limit:,} bytes.")
            await send_response(send, refused(refusal))
            return

        # DRF takes a body with no Content-Length, as a chunked one has, to be empty.
        headers = [header for header in scope["headers"] if header[0] != b"content-length"]
        headers.append((b"content-length", str(size).encode()))
        unread = [{"type": "http.request", "body": b"".join(chunks)}]

        async def replay() -> Any:
            return unread.pop() if unread else await receive()

        await self._app(scope | {"headers": headers}, replay, send)


async def send_response(send: Any, response: HttpResponse, protocol: str = "http") -> None:
    """Answer at the ASGI level, outside Django."""
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    start = {"status": response.status_code, "headers": headers}
    await send({"type": f"{protocol}.response.start", **start})
    await send({"type": f"{protocol}.response.body", "body": response.content})
