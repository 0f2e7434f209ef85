"""The general tools for alternatives. Each docstring is the description that an agent reads."""

from pydantic import Field

from forkyard.kit.models import Arguments, Data, NoArguments, Text
from forkyard.sandboxes.alternatives import AlternativeName
from forkyard.sandboxes.records import SandboxRecord
from forkyard.studies import comparing, restoring, saving
from forkyard.studies.records import Alternative, AlternativeComparison
from forkyard.web.mcp.callers import Agent
from forkyard.web.mcp.history_tools import noticing_a_claim


class Named(Arguments):
    name: AlternativeName


def save_alternative(agent: Agent, asked: Named) -> Alternative:
    """Save your sandbox's present state under a name, to compare or return to later."""
    return saving.save_alternative(*agent, asked.name)


class Alternatives(Data):
    alternatives: list[Alternative]


def list_alternatives(agent: Agent, _: NoArguments) -> Alternatives:
    """The states of your sandbox that were saved under a name."""
    return Alternatives(alternatives=saving.list_alternatives(*agent))


def restore_alternative(agent: Agent, asked: Named) -> SandboxRecord:
    """Make an alternative the present. Only if you opened the sandbox, and it is unclaimed."""
    with noticing_a_claim(agent):
        return restoring.restore_alternative(*agent, asked.name)


class Compared(Arguments):
    names: list[Text] = Field(
        [], description="Up to 8, with `start` or `now` if wanted. The latest 8 by default."
    )


def compare_alternatives(agent: Agent, asked: Compared) -> AlternativeComparison:
    """The scenario's figures for each alternative, with the steps that gave them."""
    return comparing.compare_alternatives(*agent, asked.names)
