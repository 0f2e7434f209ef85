"""The scenario that is being checked, and the sandboxes that the checks open."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.utils.functional import cached_property

from forkyard.access import grants
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.kit.models import dump
from forkyard.kit.scenario import Scenario
from forkyard.kit.tools import Tool
from forkyard.runs.operations import approve_decision, reject_decision, start_run
from forkyard.runs.playing import fresh_sandbox
from forkyard.runs.tool_calls import call_tool
from forkyard.sandboxes.entering import enter
from forkyard.sandboxes.operations import open_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.sandbox import Sandbox

Json = dict[str, Any]


@dataclass(frozen=True)
class Visit:
    """A visitor's sandbox. It also serves as the `Learner` of an exercise's solution."""

    caller: Caller
    id: str

    @property
    def sandbox(self) -> Sandbox:
        return enter(self.caller, self.id, Right.READ)

    def tool(self, name: str, arguments: Json | None = None) -> Json:
        return dump(call_tool(self.caller, self.id, name, arguments or {}))

    def run(self, procedure: str | None = None, arguments: Json | None = None) -> Json:
        return dump(start_run(self.caller, self.id, procedure, arguments))

    def approve(self, decision_id: str) -> Json:
        return dump(approve_decision(self.caller, self.id, decision_id))

    def reject(self, decision_id: str, reason: str | None = None) -> Json:
        return dump(reject_decision(self.caller, self.id, decision_id, reason))


class Subject:
    def __init__(self, services: Services, scenario: Scenario) -> None:
        self.services, self.scenario = services, scenario

    @contextmanager
    def fresh(self, dataset: str | None = None) -> Iterator[Visit]:
        with fresh_sandbox(self.services, self.scenario.id, dataset) as (caller, sandbox_id):
            yield Visit(caller, sandbox_id)

    @cached_property
    def played(self) -> Visit:
        """The one sandbox that the checks use in turn, from its headline run on."""
        caller = Caller(self.services, grants.new_visitor(self.services.store))
        return Visit(caller, open_sandbox(caller, self.scenario.id)[0].id)

    @cached_property
    def headline(self) -> Json:
        return self.played.run()

    def arguments_for(self, tool: Tool[Any, Any]) -> Json:
        """Those that the headline run gave it, else the first example of its schema, else none."""
        used = {step["tool"]: step["arguments"] for step in self.headline["steps"]}
        return dict(used.get(tool.name) or example_of(tool))


def example_of(tool: Tool[Any, Any]) -> Json:
    return dict(tool.arguments.model_json_schema().get("examples", [{}])[0])
