"""What is offered over MCP: the general tools, and each scenario's tools and procedures."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, get_type_hints

from pydantic import BaseModel, Field

from forkyard.core.catalog import Catalog
from forkyard.errors import NotFound
from forkyard.kit.answers import Answer, UnknownNameData
from forkyard.kit.models import Arguments, Data, NoArguments, Text, parse
from forkyard.kit.procedures import Procedure
from forkyard.kit.scenario import Scenario, no_such
from forkyard.kit.tools import Tool, read_signature
from forkyard.runs.operations import start_run
from forkyard.runs.tool_calls import call_tool
from forkyard.sandboxes.permissions import Right, authorise
from forkyard.web.mcp import general_tools, history_tools, page_tools, study_tools
from forkyard.web.mcp.callers import Agent, Anonymous
from forkyard.web.mcp.schemas import arguments_schema

TOKEN = "agent_token"
_TOKEN_SCHEMA = {"type": "string", "description": "From open_sandbox, if the connection has none."}


class WhichTool(Arguments):
    name: Text


class ToolDescription(Data):
    description: str
    output_schema: dict[str, Any] = Field(description="Of the whole result, with its pages joined.")


def describe_tool(agent: Agent, asked: WhichTool) -> ToolDescription:
    """The full schema of a tool's result, with what its fields mean."""
    caller, catalog = agent.caller, agent.caller.services.catalog
    sandbox = authorise(caller.store, caller.grant, agent.sandbox, Right.READ)
    caller.count_action(sandbox.actions_per_minute)
    own = mcp_tools(catalog, sandbox.template.scenario)
    if (tool := own.get(asked.name) or mcp_tools(catalog, None).get(asked.name)) is None:
        raise NotFound(no_such("tool", asked.name, list(own)), code="unknown_tool")
    return ToolDescription(description=tool.description, output_schema=tool.output_schema)


# To add a general tool, write `name(agent: Agent, asked: SomeArguments) -> SomeData` with a
# docstring, and list it here with its title and whether it only reads. Its result gets paged.
_GENERAL: dict[Callable[[Any, Any], BaseModel], tuple[str, bool]] = {
    general_tools.list_scenarios: ("List the scenarios", True),
    general_tools.open_sandbox: ("Open a sandbox", False),
    general_tools.get_sandbox: ("Your sandbox", True),
    general_tools.get_run: ("A run", True),
    general_tools.get_step: ("A step's evidence", True),
    general_tools.commit_plan: ("Ask for approval", False),
    general_tools.get_schema: ("The graph's schema", True),
    general_tools.query: ("A read-only query", True),
    history_tools.diff_sandbox: ("What has changed", True),
    history_tools.compare_runs: ("Compare two runs", True),
    history_tools.reset_sandbox: ("Reset", False),
    history_tools.rewind_sandbox: ("Rewind", False),
    study_tools.save_alternative: ("Save an alternative", False),
    study_tools.list_alternatives: ("Your alternatives", True),
    study_tools.restore_alternative: ("Return to an alternative", False),
    study_tools.compare_alternatives: ("Compare alternatives", True),
    page_tools.get_page: ("More of a long result", True),
    describe_tool: ("A tool's result fields", True),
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
    caller_type: type = Agent

    @property
    def input_schema(self) -> dict[str, Any]:
        schema = arguments_schema(self.input_model)
        token = {} if self.caller_type is Anonymous else {TOKEN: _TOKEN_SCHEMA}
        return schema | {"properties": schema.get("properties", {}) | token}

    @property
    def output_schema(self) -> dict[str, Any]:
        return self.output_model().model_json_schema(mode="serialization")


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
        caller_type=next(iter(get_type_hints(function).values())),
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
