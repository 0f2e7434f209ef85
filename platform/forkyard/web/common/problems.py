"""Every error leaves as an RFC 9457 problem document."""

import logging
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import (
    DisallowedHost,
    RequestDataTooBig,
    SuspiciousOperation,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.http import HttpRequest, HttpResponse, JsonResponse
from rest_framework.exceptions import APIException

from forkyard.errors import BadInput, NotFound, Refusal
from forkyard.graph.errors import GraphDown, GraphMissing

logger = logging.getLogger(__name__)

CONTENT_TYPE = "application/problem+json"


class Problem(JsonResponse):
    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__(document, status=document["status"], content_type=CONTENT_TYPE)
        self.code: str = document["code"]


def problem(status: int, code: str, detail: str, **extra: Any) -> HttpResponse:
    document = {
        "type": f"urn:forkyard:problem:{code}",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": detail,
        "code": code,
        "errors": [],
    }
    return Problem(document | extra)


def refused(refusal: Refusal) -> HttpResponse:
    response = problem(refusal.status, refusal.code, refusal.detail, **refusal.extra)
    if refusal.retry_after is not None:
        response["Retry-After"] = refusal.retry_after
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    return response


def api_exception_handler(error: Exception, _context: Any) -> HttpResponse | None:
    if isinstance(error, Refusal):
        return refused(error)
    if isinstance(error, GraphMissing):
        logger.error("A graph is missing: %s", error)
        return refused(GraphDown())
    if isinstance(error, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        detail = (
            f"A form may have {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files, and "
            f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} other fields of "
            f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes in all. Send each file as a file."
        )
        return refused(BadInput(detail))
    if isinstance(error, APIException):
        return problem(error.status_code, error.default_code, str(error.detail))
    return None


def bad_request(_request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "This site doesn't answer to that host name. Add it to FORKYARD_ALLOWED_HOSTS."
        return refused(BadInput(detail, code="host_not_allowed"))
    known = isinstance(exception, SuspiciousOperation)
    return refused(BadInput(str(exception) if known else "The request is malformed."))


def not_found(_request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    detail = "There is no such route. Routes have no trailing slash; /api/v1/docs lists them."
    return refused(NotFound(detail))


def server_error(_request: HttpRequest) -> HttpResponse:
    return problem(500, "server_error", "Something went wrong here. The server's log has more.")
