"""What a load test does in a scenario's world."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import BaseModel

from forkyard.graph.statement import Statement
from forkyard.kit.tools import Tool
from forkyard.worlds.log import Write


class ToolCall(NamedTuple):
    tool: Tool[Any, Any]
    arguments: BaseModel


@dataclass(frozen=True, kw_only=True)
class Workload:
    read: Statement
    read_parameters: Mapping[str, Any]
    """The parameters of `read`, a light read whose rows `write` doesn't change."""
    write: Write[Any]
    marked: Callable[[str], BaseModel]
    """Parameters with which `write` puts a given text, its marker, into the world."""
    markers: Statement
    """Gives a row with a `marker` for each such write."""
    glance: ToolCall
    """A light call of a read tool."""
    changes: Sequence[ToolCall]
    """Calls of write tools. Made in any order on a new sandbox, each logs one event."""
    burden: Sequence[ToolCall] = ()
    """Calls that make a world as costly to ask about as it can be."""
    heavy: Sequence[ToolCall]
    """The costliest reads and what-ifs."""
