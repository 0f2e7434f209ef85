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
from forkyard.web.mcp import general
from forkyard.web.mcp.general import Agent, Anonymous

TOKEN = "agent_token"
_TOKEN_SCHEMA = {"type": "string", "description": "From open_sandbox, if the connection has none."}
_GENERAL: dict[Callable[[Any, Any], BaseModel], tuple[str, bool]] = {
    general.list_scenarios: ("List the scenarios", True),
    general.open_sandbox: ("Open a sandbox", False),
    general.get_sandbox: ("Your sandbox", True),
    general.get_run: ("A run", True),
    general.get_step: ("A step's evidence", True),
    general.commit_plan: ("Ask for approval", False),
    general.get_schema: ("The graph's schema", True),
    general.query: ("A read-only query", True),
}


@dataclass(frozen=True)
class Offer:
    title: str
    description: str
    read_only: bool
    takes: type[BaseModel]
    gives: Callable[[], type[BaseModel]]
    """Put off, since a call needs no schema."""
    act: Callable[[Any, dict[str, Any]], BaseModel]
    public: bool = False

    @property
    def input_schema(self) -> dict[str, Any]:
        schema = self.takes.model_json_schema()
        token = {} if self.public else {TOKEN: _TOKEN_SCHEMA}
        return schema | {"properties": schema.get("properties", {}) | token}


@cache
def offers(catalog: Catalog, only: str | None) -> Mapping[str, Offer]:
    """Among all scenarios, each tool has its own scenario's id before its name."""
    found = {each.__name__: _general(each, *about) for each, about in _GENERAL.items()}
    for scenario in [catalog[only]] if only else catalog:
        for name, offer in _of_scenario(scenario):
            found[name if only and name not in found else f"{scenario.id}_{name}"] = offer
    return found


def is_scheduled(name: str) -> bool:
    return not (name == "get_run" or "_run_" in f"_{name}")


def _general(function: Callable[[Any, Any], BaseModel], title: str, read_only: bool) -> Offer:
    description, takes, gives = read_signature(function)
    return Offer(
        title,
        description,
        read_only,
        takes,
        lambda: gives,
        lambda caller, arguments: function(caller, parse(takes, arguments)),
        public=Anonymous in get_type_hints(function).values(),
    )


def _of_scenario(scenario: Scenario) -> Iterator[tuple[str, Offer]]:
    for tool in scenario.tools:
        yield (
            tool.name,
            Offer(
                tool.title,
                tool.description,
                tool.kind != "write",
                tool.arguments,
                partial(_answer_of, tool.data),
                partial(_call, scenario, tool),
            ),
        )
    for each in scenario.procedures:
        yield (
            f"run_{each.name}",
            Offer(
                each.title,
                each.description,
                False,
                each.arguments,
                partial(_report_of, each.result),
                partial(_run, scenario, each),
            ),
        )


def _answer_of(data: Any) -> type[BaseModel]:
    return Answer[data | UnknownNameData | NoArguments]


def _report_of(result: Any) -> type[BaseModel]:
    return general.Report[result]


def _call(
    scenario: Scenario, tool: Tool[Any, Any], agent: Agent, sent: dict[str, Any]
) -> BaseModel:
    return call_tool(agent.caller, agent.sandbox, tool.name, sent, scenario_id=scenario.id)


def _run(
    scenario: Scenario, procedure: Procedure[Any, Any], agent: Agent, sent: dict[str, Any]
) -> BaseModel:
    caller, sandbox = agent
    run = start_run(caller, sandbox, procedure.name, sent or None, scenario_id=scenario.id)
    return general.report(caller, run.id)
