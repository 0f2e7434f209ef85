"""The procedures that the platform adds to every scenario's. Their names contain a dot."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from forkyard.kit.models import Data, NoArguments
from forkyard.kit.procedures import Procedure
from forkyard.kit.scenario import Scenario


class Summary(Data):
    summary: str


@dataclass(frozen=True)
class BuiltinProcedure:
    name: str
    title: str
    arguments: type[BaseModel] = NoArguments
    result: type[BaseModel] = Summary


ASK = BuiltinProcedure("model.ask", "A question")
ANALYST = BuiltinProcedure("model.analyst", "A question for the analyst")
AGENT = BuiltinProcedure("agent.calls", "An agent's calls")


def procedure_of(scenario: Scenario, name: str) -> Procedure[Any, Any] | BuiltinProcedure:
    ours = {each.name: each for each in (ASK, ANALYST, AGENT)}
    return ours.get(name) or scenario.procedure(name)
