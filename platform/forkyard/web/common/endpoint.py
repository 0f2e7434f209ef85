"""The base of every API view."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.utils.functional import cached_property
from django.utils.http import content_disposition_header
from pydantic import BaseModel, Field
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from forkyard.access.grants import Grant
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import BadInput, Forbidden, NotFound, Unauthenticated
from forkyard.kit.models import Arguments, M, parse
from forkyard.storage.store import Store
from forkyard.web.common import callers
from forkyard.web.common.schemas import Page
from workers.wiring import current_services

T = TypeVar("T")

PAGE_SIZE = 50
MAX_PAGE_SIZE = 200
MAX_KEY_LENGTH = 255
MAX_REVISION = 2**48


class _Search(Arguments):
    q: str = Field(max_length=254)


class AlwaysJson(DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Any, *_: Any
    ) -> tuple[BaseRenderer, str]:
        return renderers[0], renderers[0].media_type


class OpenEndpoint(APIView):
    """A route that needs no grant."""

    content_negotiation_class = AlwaysJson
    metadata_class = None
    from_anywhere = False
    """Whether even a blocked address may use it."""

    @property
    def services(self) -> Services:
        return current_services()

    @property
    def store(self) -> Store:
        return self.services.store

    @property
    def site(self) -> str:
        return callers.site_of(self.store, self.request)

    @cached_property
    def address(self) -> str:
        return callers.address_of(self.store, self.request)

    @cached_property
    def known_grant(self) -> Grant | None:
        with suppress(Unauthenticated):
            return callers.identify(self.store, self.request, from_anywhere=self.from_anywhere)
        return None

    @property
    def known_owner(self) -> str | None:
        with suppress(Forbidden):
            return self.known_grant.owner if self.known_grant else None
        return None

    @property
    def key(self) -> str | None:
        key = self.request.headers.get("Idempotency-Key")
        if key and len(key) > MAX_KEY_LENGTH:
            raise BadInput(f"An Idempotency-Key has at most {MAX_KEY_LENGTH} characters.")
        return key or None

    @property
    def json(self) -> Any:
        return {} if self.request.stream is None else self.request.data

    @property
    def file(self) -> bytes:
        """The whole body."""
        content: bytes = self.request.stream.read() if self.request.stream else b""
        return content

    @property
    def search(self) -> str:
        return parse(_Search, {"q": self.request.query_params.get("q", "").strip()}).q

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if "\0" in request.path:
            raise NotFound("Nothing here has a NUL character in its name.")
        if request.method not in callers.SAFE_METHODS:
            callers.check_origin(request)

    def body(self, model: type[M]) -> M:
        return parse(model, self.json)

    def revision(self, name: str) -> int | None:
        text = self.request.query_params.get(name)
        return whole_number(text, name, 0, 0, MAX_REVISION) if text else None

    def page(self, kind: type[Page[T]], fetch: Callable[[int, int], Sequence[T]]) -> Response:
        offset = whole_number(self.request.query_params.get("offset"), "offset", 0, 0, 10**9)
        limit = whole_number(
            self.request.query_params.get("limit"), "limit", PAGE_SIZE, 1, MAX_PAGE_SIZE
        )
        found = list(fetch(offset, limit + 1))
        query = {"offset": offset + limit, "limit": limit, "q": self.request.query_params.get("q")}
        following = f"{self.request.path}?{urlencode({k: v for k, v in query.items() if v})}"
        return reply(kind(results=found[:limit], next=following if len(found) > limit else None))


class Endpoint(OpenEndpoint):
    """A route for holders of a grant."""

    caller: Caller
    enters_sandbox = False
    """Whether it enters the sandbox `id` before all else. That is then read with the token."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        sandbox_id = kwargs["id"] if self.enters_sandbox else ""
        caller = callers.caller_of(
            self.services, request, sandbox_id, from_anywhere=self.from_anywhere
        )
        callers.check_csrf(request._request)
        self.caller = caller


def reply(model: BaseModel, status: int = 200, location: str | None = None) -> Response:
    return Response(model, status, headers={"Location": location} if location else None)


def as_download(response: HttpResponse, name: str) -> HttpResponse:
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response


def whole_number(text: str | None, name: str, default: int, least: int, most: int) -> int:
    if not text:
        return default
    if not (text.isascii() and text.isdigit() and len(text) < 20 and least <= int(text) <= most):
        raise BadInput(f"{name} must be a whole number from {least} to {most:,}.")
    return int(text)


def wants_brief_evidence(request: HttpRequest) -> bool:
    if (wanted := request.GET.get("evidence") or "whole") not in ("whole", "brief"):
        raise BadInput("evidence must be whole or brief.")
    return wanted == "brief"
