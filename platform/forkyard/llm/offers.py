"""Describes tools and procedures as a model is offered them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from forkyard.console.tool import BuiltinTool
from forkyard.kit.grounding import compact
from forkyard.kit.procedures import Procedure
from forkyard.kit.scenario import Scenario
from forkyard.kit.tools import Tool
from forkyard.llm.records import Offer


def offer(
    name: str,
    what: Tool[Any, Any] | Procedure[Any, Any] | BuiltinTool,
    use: Callable[[dict[str, Any]], Any],
) -> Offer:
    changes = isinstance(what, Procedure) or what.kind == "write"
    description = what.description + " It may change the sandbox." * changes
    return Offer(name, description, what.arguments.model_json_schema(), use)


def scenario_offers(
    scenario: Scenario,
    use: Callable[[Tool[Any, Any], dict[str, Any]], Any],
    follow: Callable[[Procedure[Any, Any], dict[str, Any]], Any],
) -> list[Offer]:
    return [
        *(offer(each.name, each, partial(use, each)) for each in scenario.tools),
        *(offer(f"run_{each.name}", each, partial(follow, each)) for each in scenario.procedures),
    ]


def as_text(offers: Sequence[Offer]) -> str:
    """Roughly what the offers add to a prompt."""
    return compact([(each.name, each.description, each.schema) for each in offers])
