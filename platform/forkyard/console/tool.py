"""The console as a tool, so that an agent's or a model's queries become steps of a run."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from forkyard.console.records import Cypher
from forkyard.kit.rows import Rows
from forkyard.kit.scenario import Scenario
from forkyard.kit.tools import Tool, ToolKind


@dataclass(frozen=True)
class BuiltinTool:
    name: str
    title: str
    description: str
    kind: ToolKind
    arguments: type[BaseModel]
    data: type[BaseModel]


QUERY = BuiltinTool(
    "console.query",
    "A query",
    "Run one read-only Cypher query on the sandbox.",
    "read",
    Cypher,
    Rows,
)


def tool_of(scenario: Scenario, name: str) -> Tool[Any, Any] | BuiltinTool:
    return QUERY if name == QUERY.name else scenario.tool(name)
