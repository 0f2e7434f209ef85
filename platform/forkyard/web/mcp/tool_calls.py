"""One call over MCP, from its token to its outcome. It may be made in another process."""

import logging
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.http import HttpRequest

from forkyard import logs
from forkyard.core.services import Services
from forkyard.errors import NotFound, Refusal
from forkyard.graph.errors import GraphDown, GraphMissing
from forkyard.kit.grounding import compact
from forkyard.kit.scenario import no_such
from forkyard.web.common import callers, tracing
from forkyard.web.common.request_token import RequestToken
from forkyard.web.mcp.callers import Agent, Anonymous, Unverified
from forkyard.web.mcp.catalogue import TOKEN, mcp_tools
from forkyard.web.mcp.page_tools import first_page
from forkyard.web.mcp.paging import EVIDENCE, clip_error
from workers.wiring import current_services

logger = logging.getLogger(__name__)

CONNECTION = "forkyard.connection"


class Connection(NamedTuple):
    token: str
    scenario: str | None
    """The scenario that the connection is limited to, if any."""
    address: str
    site: str
    request_id: str

    @classmethod
    def of(cls, services: Services, request: HttpRequest) -> "Connection":
        scenario, token = request.GET.get("scenario"), RequestToken.of(request)
        return cls(
            token.value if token.is_bearer else "",
            services.catalog[scenario].id if scenario else None,
            callers.address_of(services.store, request),
            callers.site_of(services.store, request),
            logs.accepted_id(request.headers.get(tracing.HEADER, "")),
        )

    def token_for(self, arguments: Mapping[str, Any]) -> str:
        return str(arguments.get(TOKEN) or self.token)


class Outcome(NamedTuple):
    text: str
    """The same as `data` without the Cypher, for clients that show a model only text."""
    data: dict[str, Any] | None
    refused: bool = False

    @classmethod
    def of(cls, refusal: Refusal) -> "Outcome":
        wait = f" Try again in {refusal.retry_after} s." * bool(refusal.retry_after)
        return cls(clip_error(f"{refusal.code}: {refusal.detail}{wait}"), None, refused=True)


def perform(connection: Connection, name: str, arguments: Mapping[str, Any]) -> Outcome:
    started, refusal = time.perf_counter(), None
    with logs.on_behalf_of(connection.request_id):
        try:
            data = _call(current_services(), connection, name, arguments)
        except Refusal as error:
            refusal = error
        except GraphMissing:
            refusal = GraphDown()
        except Exception:
            logger.exception("A call over MCP failed")
            refusal = _ServerError("Something went wrong here. The server's log has more.")
        status, code = (refusal.status, refusal.code) if refusal else (200, None)
        tracing.record("mcp", "POST", status, code, time.perf_counter() - started)
    if refusal:
        return Outcome.of(refusal)
    return Outcome(compact({key: data[key] for key in data if key != EVIDENCE}), data)


class _ServerError(Refusal):
    status = 500
    code = "server_error"


def _call(
    services: Services, connection: Connection, name: str, sent: Mapping[str, Any]
) -> dict[str, Any]:
    available = mcp_tools(services.catalog, connection.scenario)
    if name not in available:
        raise NotFound(no_such("tool", name, list(available)), code="unknown_tool")
    tool, arguments = available[name], {key: value for key, value in sent.items() if key != TOKEN}
    anonymous = Anonymous(services, connection.address, connection.site)
    unverified = Unverified(anonymous, connection.token_for(sent))
    caller: Agent | Anonymous | Unverified = unverified
    if tool.caller_type is Agent:
        caller = unverified.authenticate()
    elif tool.caller_type is Anonymous:
        caller = anonymous
    return first_page(caller, tool.call(caller, arguments))
