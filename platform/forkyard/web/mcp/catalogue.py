"""What is offered over MCP: the general tools, and each scenario's tools and procedures."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, get_type_hints

from pydantic import BaseModel

from forkyard.core.catalog import Catalog
from forkyard.kit.answers import Answer, UnknownNameData
from forkyard.kit.models import NoArguments, parse
from forkyard.kit.procedures import Procedure
from forkyard.kit.scenario import Scenario
from forkyard.kit.tools import Tool, read_signature
from forkyard.runs.operations import start_run
from forkyard.runs.tool_calls import call_tool
from forkyard.web.mcp import general_tools
from forkyard.web.mcp.general_tools import Agent, Anonymous

TOKEN = "agent_token"
_TOKEN_SCHEMA = {"type": "string", "description": "From open_sandbox, if the connection has none."}
_GENERAL: dict[Callable[[Any, Any], BaseModel], tuple[str, bool]] = {
    general_tools.list_scenarios: ("List the scenarios", True),
    general_tools.open_sandbox: ("Open a sandbox", False),
    general_tools.get_sandbox: ("Your sandbox", True),
    general_tools.get_run: ("A run", True),
    general_tools.get_step: ("A step's evidence", True),
    general_tools.commit_plan: ("Ask for approval", False),
    general_tools.get_schema: ("The graph's schema", True),
    general_tools.query: ("A read-only query", True),
}


@dataclass(frozen=True)
class McpTool:
    title: str
    description: str
    read_only: bool
    input_model: type[BaseModel]
    output_model: Callable[[], type[BaseModel]]
    """It is built only when tools are listed, since a call needs no schema."""
    call: Callable[[Any, dict[str, Any]], BaseModel]
    public: bool = False

    @property
    def input_schema(self) -> dict[str, Any]:
        schema = self.input_model.model_json_schema()
        token = {} if self.public else {TOKEN: _TOKEN_SCHEMA}
        return schema | {"properties": schema.get("properties", {}) | token}


@cache
def mcp_tools(catalog: Catalog, only: str | None) -> Mapping[str, McpTool]:
    """The tools by name. Unless `only` names a scenario, each starts with its scenario's id."""
    found = {each.__name__: _general(each, *about) for each, about in _GENERAL.items()}
    for scenario in [catalog[only]] if only else catalog:
        for name, tool in _of_scenario(scenario):
            found[name if only and name not in found else f"{scenario.id}_{name}"] = tool
    return found


def is_scheduled(name: str) -> bool:
    """Whether the request scheduler counts the call. One that waits for a run is exempt."""
    return not (name == "get_run" or "_run_" in f"_{name}")


def _general(function: Callable[[Any, Any], BaseModel], title: str, read_only: bool) -> McpTool:
    description, input_model, output_model = read_signature(function)
    return McpTool(
        title,
        description,
        read_only,
        input_model,
        lambda: output_model,
        lambda caller, arguments: function(caller, parse(input_model, arguments)),
        public=Anonymous in get_type_hints(function).values(),
    )


def _of_scenario(scenario: Scenario) -> Iterator[tuple[str, McpTool]]:
    for tool in scenario.tools:
        about = tool.title, tool.description, tool.kind != "write", tool.arguments
        answer = partial(_answer_of, tool.data)
        yield tool.name, McpTool(*about, answer, partial(_call, scenario, tool))
    for each in scenario.procedures:
        about = each.title, each.description, False, each.arguments
        report = partial(_report_of, each.result)
        yield f"run_{each.name}", McpTool(*about, report, partial(_run, scenario, each))


def _answer_of(data: Any) -> type[BaseModel]:
    return Answer[data | UnknownNameData | NoArguments]


def _report_of(result: Any) -> type[BaseModel]:
    return general_tools.Report[result]


def _call(
    scenario: Scenario, tool: Tool[Any, Any], agent: Agent, sent: dict[str, Any]
) -> BaseModel:
    return call_tool(agent.caller, agent.sandbox, tool.name, sent, scenario_id=scenario.id)


def _run(
    scenario: Scenario, procedure: Procedure[Any, Any], agent: Agent, sent: dict[str, Any]
) -> BaseModel:
    caller, sandbox = agent
    run = start_run(caller, sandbox, procedure.name, sent or None, scenario_id=scenario.id)
    return general_tools.report(caller, run.id)
