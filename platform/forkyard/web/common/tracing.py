"""Gives each request an id, a line in the log and a place in the metrics."""

import logging
import time

from django.http import HttpRequest, HttpResponse

from forkyard import logs
from forkyard.web.common.middleware import View
from forkyard.web.common.problems import Problem
from workers.wiring import current_services

logger = logging.getLogger(__name__)

HEADER = "X-Request-ID"
_METHODS = {"GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"}


def traced(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        started, request_id = time.perf_counter(), logs.accepted_id(request.headers.get(HEADER, ""))
        with logs.on_behalf_of(request_id):
            response = get_response(request)
            _record(request, response, time.perf_counter() - started)
        response[HEADER] = request_id
        return response

    return middleware


def _record(request: HttpRequest, response: HttpResponse, seconds: float) -> None:
    status, why = response.status_code, response.code if isinstance(response, Problem) else None
    # The pattern, never the path: a path may hold a token, and there is no end of them.
    pattern = request.resolver_match.route if request.resolver_match else "unknown"
    route = "page" if pattern.startswith("^") else pattern.replace("<str:", "<")
    method = request.method if request.method in _METHODS else "other"
    record(route, method, status, why, seconds)


def record(route: str, method: str, status: int, why: str | None, seconds: float) -> None:
    meter = current_services().store.meter
    meter.count("requests", route=route, method=method, status=str(status))
    meter.observe("request_seconds", seconds, route=route)
    ms = round(seconds * 1000, 1)
    facts = logs.fields(method=method, route=route, status=status, code=why, ms=ms)
    logger.info("Request", extra=facts)
