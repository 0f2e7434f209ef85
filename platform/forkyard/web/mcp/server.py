"""Connects our tools to the MCP SDK's server."""

from functools import cache, partial
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from forkyard.errors import Refusal
from forkyard.web.common.request_scheduler import RequestScheduler
from forkyard.web.mcp.catalogue import McpTool, is_scheduled, mcp_tools
from forkyard.web.mcp.schemas import outline
from forkyard.web.mcp.tool_calls import CONNECTION, Connection, Outcome, perform
from workers.wiring import current_services

INSTRUCTIONS = """\
Forkyard gives you a private copy of an operational network, to break and to repair. If this \
connection has no token, call open_sandbox, pass its token to every other tool, and give its link \
to your user. The run_ tools test plans on forks, and propose them as decisions. Only a person can \
approve one: commit_plan asks them to. A result with `truncated` is incomplete, and get_page has \
the rest. Quote the tools' numbers, and work out none of your own."""


def manager(scheduler: RequestScheduler, console: RequestScheduler) -> StreamableHTTPSessionManager:
    async def list_tools(context: ServerRequestContext[Any], _: Any) -> types.ListToolsResult:
        listed = partial(_listed, _connection(context).scenario)
        return types.ListToolsResult(tools=await scheduler.run("", listed))

    async def call_tool(
        context: ServerRequestContext[Any], asked: types.CallToolRequestParams
    ) -> types.CallToolResult:
        connection, arguments = _connection(context), asked.arguments or {}
        # A call that waits for a run uses no CPU, and must not hold up the caller's other calls.
        caller = connection.token_for(arguments) if is_scheduled(asked.name) else ""
        work = partial(perform, connection, asked.name, arguments)
        try:
            outcome = await (console if asked.name == "query" else scheduler).run(
                caller, work, is_tool_call=True
            )
        except Refusal as refusal:
            outcome = Outcome.of(refusal)
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=outcome.text)],
            structured_content=outcome.data,
            is_error=outcome.refused,
        )

    server: Server[Any] = Server(
        "forkyard",
        version=version("forkyard"),
        title="Forkyard",
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No argument travels in a header. Without this, each call would list every tool to see.
        get_tool_input_schema=lambda _: None,
    )
    return StreamableHTTPSessionManager(server, json_response=True, stateless=True)


def _connection(context: ServerRequestContext[Any]) -> Connection:
    request: Any = context.request
    connection: Connection = request.scope[CONNECTION]
    return connection


@cache
def _listed(scenario: str | None) -> list[types.Tool]:
    return [
        _tool(name, each) for name, each in mcp_tools(current_services().catalog, scenario).items()
    ]


def _tool(name: str, tool: McpTool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.read_only, open_world_hint=False)
    return types.Tool(
        name=name,
        title=tool.title,
        description=tool.description,
        input_schema=tool.input_schema,
        output_schema=outline(tool.output_schema),
        annotations=hints,
    )
