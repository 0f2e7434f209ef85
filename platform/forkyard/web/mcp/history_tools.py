"""The general tools for a sandbox's past. Each docstring is the description that an agent reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from forkyard.access import grants
from forkyard.history import rewinding, timeline
from forkyard.history.records import Comparison, Diff
from forkyard.kit.models import Arguments, NoArguments, Text
from forkyard.sandboxes.permissions import NoSuchSandbox, Right, authorise
from forkyard.sandboxes.records import SandboxRecord
from forkyard.web.mcp.callers import Agent

Revision = Annotated[int, Field(ge=0, le=2**48)]


class Revisions(Arguments):
    from_revision: Revision | None = Field(None, description="The untouched dataset by default.")
    to_revision: Revision | None = Field(None, description="The present by default.")


def diff_sandbox(agent: Agent, asked: Revisions) -> Diff:
    """What has changed in your sandbox, or between two revisions. Every answer has its revision."""
    return timeline.diff_sandbox(*agent, asked.from_revision, asked.to_revision)


class TwoRuns(Arguments):
    first_run_id: Text
    second_run_id: Text


def compare_runs(agent: Agent, asked: TwoRuns) -> Comparison:
    """Two of your runs side by side, with the change in each figure."""
    return timeline.compare_runs(agent.caller, asked.first_run_id, asked.second_run_id)


def reset_sandbox(agent: Agent, _: NoArguments) -> SandboxRecord:
    """Return your sandbox to its dataset. Only if you opened it, and no person has claimed it."""
    with noticing_a_claim(agent):
        return rewinding.reset_sandbox(*agent)


class WhichRevision(Arguments):
    revision: Revision


def rewind_sandbox(agent: Agent, asked: WhichRevision) -> SandboxRecord:
    """Make an earlier revision the present, even one from before a recent reset. Only if you opened
    the sandbox, and no person has claimed it.
    """
    with noticing_a_claim(agent):
        return rewinding.rewind_sandbox(*agent, asked.revision)


@contextmanager
def noticing_a_claim(agent: Agent) -> Iterator[None]:
    """A claim during the call changes the agent's grant, which makes the sandbox seem gone."""
    try:
        yield
    except NoSuchSandbox:
        store = agent.caller.store
        authorise(store, grants.find(store, agent.caller.grant.id), agent.sandbox, Right.RESET)
        raise
