"""Runs, steps and decisions, as callers see them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from forkyard.kit.answers import Answer
from forkyard.kit.models import Data
from forkyard.kit.tools import ToolKind
from forkyard.runs.transcripts import Talk

Mode = Literal["scripted", "model"]
RunState = Literal["queued", "running", "finished", "failed", "cancelled"]
StepState = Literal["queued", "running", "finished", "failed", "stopped"]
DecisionState = Literal["proposed", "approved", "rejected", "stale"]

UNENDED = ("queued", "running")
MAX_TEXT_LENGTH = 2000


def clipped(text: str) -> str:
    """Shorten a title or a reason for the journal. Either may quote what a caller sent."""
    return text if len(text) <= MAX_TEXT_LENGTH else text[: MAX_TEXT_LENGTH - 1] + "…"


class ToolAnswer(Answer[dict[str, Any]]):
    """What a tool answered, with the statements behind it."""


class Step(Data):
    number: int
    tool: str
    title: str
    kind: ToolKind
    arguments: dict[str, Any]
    state: StepState
    answer: ToolAnswer | None = None
    reason: str | None = Field(None, description="Why it failed.")
    duration_ms: int | None = None


class RunSummary(Data):
    id: str
    sandbox_id: str
    procedure: str = Field(
        description="The one whose result it has: the scenario's, or else `model.ask`, "
        "`model.analyst` or `agent.calls`, whose result is only a `summary`."
    )
    arguments: dict[str, Any]
    mode: Mode = Field(description="It becomes scripted when a script takes over from the model.")
    state: RunState
    place: int | None = Field(None, description="In the queue, while queued; 1 is next.")
    reason: str | None = Field(None, description="Why it failed or was cancelled.")
    revision: int = Field(description="The revision that its latest step read or wrote.")
    event: int | None = Field(description="How many of the present log's events it saw.")
    before_reset: bool = Field(description="A reset or a rewind has taken it out of the present.")
    imported: bool = Field(description="It came in a bundle: its figures weren't computed here.")
    created_at: datetime
    started_at: datetime | None = None
    ended_at: datetime | None = None
    result: dict[str, Any] | None = None
    talk: Talk | None = Field(None, description="Of a run in which a model was asked for.")


class RunRecord(RunSummary):
    steps: list[Step]


class Receipt(Data):
    decision_id: str
    sandbox_id: str
    outcome: Literal["approved", "rejected"]
    title: str
    decided_at: datetime
    decided_by: str
    revision: int = Field(description="The sandbox's revision once this was decided.")
    event: int | None = Field(None, description="The number of the event that it logged, if any.")
    result: dict[str, Any] | None = Field(None, description="What the write returned.")
    reason: str | None = None
    imported: bool = Field(False, description="It came in a bundle: nobody decided it here.")


class Decision(Data):
    id: str
    run_id: str
    step: int = Field(description="The step that verified it.")
    title: str
    summary: str
    revision: int = Field(description="The revision that it was verified against.")
    state: DecisionState
    receipt: Receipt | None = None
    imported: bool = False
    requested: bool = Field(False, description="An agent has asked for it to be approved.")
