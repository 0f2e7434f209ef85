"""Sandboxes and their tools."""

from functools import partial
from typing import Annotated

from drf_spectacular.utils import OpenApiParameter
from pydantic import StringConstraints
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.errors import BadInput
from forkyard.history.memory import MemoryRecord, get_memory
from forkyard.history.timeline import call_tool_as_of
from forkyard.kit.models import Arguments
from forkyard.runs.records import ToolAnswer
from forkyard.runs.tool_calls import call_tool
from forkyard.sandboxes import operations as sandboxes
from forkyard.sandboxes.labels import MAX_NAME_LENGTH
from forkyard.sandboxes.records import SandboxRecord
from forkyard.studies.comparing import call_tool_on_alternative
from forkyard.web.common.endpoint import Endpoint, reply
from forkyard.web.common.openapi import IDEMPOTENT, PAGED, operation
from forkyard.web.common.schemas import OpenSandbox, SandboxPage

_AS_OF = OpenApiParameter("revision", int, description="Ask a read tool or a what-if as of then.")
_IN_ALTERNATIVE = OpenApiParameter(
    "alternative", str, description="Ask one in an alternative, or in `start` or `now`."
)


class SandboxName(Arguments):
    name: (
        Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_NAME_LENGTH)] | None
    )


class Sandboxes(Endpoint):
    @operation("list_sandboxes", {200: SandboxPage}, parameters=PAGED)
    def get(self, request: Request) -> Response:
        """The caller's sandboxes. Listing them neither wakes them nor keeps them alive."""
        return self.page(SandboxPage, partial(sandboxes.list_sandboxes, self.caller))

    @operation(
        "open_sandbox",
        {200: SandboxRecord, 201: SandboxRecord},
        body=OpenSandbox,
        parameters=IDEMPOTENT,
    )
    def post(self, request: Request) -> Response:
        """Open a private copy of a dataset. 200 where `reuse` found one that exists."""
        wanted = self.body(OpenSandbox)
        sandbox, new = sandboxes.open_sandbox(
            self.caller, wanted.scenario, wanted.dataset, key=self.key, reuse=wanted.reuse
        )
        status = 200 if wanted.reuse and not new else 201
        return reply(sandbox, status, f"{request.path}/{sandbox.id}")


class OneSandbox(Endpoint):
    @operation("get_sandbox", {200: SandboxRecord})
    def get(self, request: Request, id: str) -> Response:
        """The sandbox. Like any use of it, this restarts its idle clock."""
        return reply(sandboxes.get_sandbox(self.caller, id))

    @operation("rename_sandbox", {200: SandboxRecord}, body=SandboxName)
    def patch(self, request: Request, id: str) -> Response:
        """Give it a name, or take that away with null or a blank."""
        return reply(sandboxes.rename_sandbox(self.caller, id, self.body(SandboxName).name))

    @operation("delete_sandbox", {204: None})
    def delete(self, request: Request, id: str) -> Response:
        """Delete the sandbox, with its runs and decisions."""
        sandboxes.delete_sandbox(self.caller, id)
        return Response(status=204)


class SandboxMemory(Endpoint):
    @operation("get_memory", {200: MemoryRecord})
    def get(self, request: Request, id: str) -> Response:
        """Every finding with its window, beside the latest incidents and the steps of runs."""
        return reply(get_memory(self.caller, id))


class CallTool(Endpoint):
    enters_sandbox = True

    @operation(
        "call_tool",
        {200: ToolAnswer},
        body={"type": "object", "additionalProperties": True},
        parameters=[*IDEMPOTENT, _AS_OF, _IN_ALTERNATIVE],
    )
    def post(self, request: Request, id: str, tool: str) -> Response:
        """Call a tool. The body is its arguments, as `GET /scenarios` describes them."""
        revision, alternative = self.revision("revision"), request.query_params.get("alternative")
        if alternative is not None:
            if revision is not None:
                raise BadInput("Give a revision or an alternative, not both.")
            return reply(call_tool_on_alternative(self.caller, id, alternative, tool, self.json))
        if revision is not None:
            return reply(call_tool_as_of(self.caller, id, revision, tool, self.json))
        return reply(call_tool(self.caller, id, tool, self.json, key=self.key))
