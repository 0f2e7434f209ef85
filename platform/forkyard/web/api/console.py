"""The query console."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.console.operations import get_sandbox_schema, query_sandbox
from forkyard.console.queries import SANDBOX
from forkyard.console.records import Cypher, RowsAnswer, Schema
from forkyard.web.common.endpoint import Endpoint, reply
from forkyard.web.common.openapi import operation

_GRAPH = [OpenApiParameter("graph", str, description="A shared graph, in place of the sandbox.")]


class RunQuery(Endpoint):
    @operation("query_sandbox", {200: RowsAnswer}, body=Cypher)
    def post(self, request: Request, id: str) -> Response:
        """Run read-only Cypher on the sandbox, within limits of time, memory, rows and size."""
        return reply(query_sandbox(self.caller, id, self.json))


class SandboxSchema(Endpoint):
    @operation("get_sandbox_schema", {200: Schema}, parameters=_GRAPH)
    def get(self, request: Request, id: str) -> Response:
        """The sandbox's labels, relationship types and properties, with example queries."""
        return reply(
            get_sandbox_schema(self.caller, id, request.query_params.get("graph", SANDBOX))
        )
