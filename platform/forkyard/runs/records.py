"""Sandboxes, runs, steps and decisions, as callers see them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from forkyard.kit.answers import Answer
from forkyard.kit.models import Data
from forkyard.kit.tools import ToolKind

RunState = Literal["queued", "running", "finished", "failed", "cancelled"]
StepState = Literal["queued", "running", "finished", "failed", "stopped"]
DecisionState = Literal["proposed", "approved", "rejected", "stale"]

UNENDED = ("queued", "running")


class SandboxRecord(Data):
    id: str
    scenario: str
    dataset: str
    revision: int = Field(description="Rises with every write and reset, and never falls.")
    digest: str = Field(description="A hash of the world, leaving out the log and the revision.")
    created_at: datetime
    expires_at: datetime = Field(description="When it goes if left alone. Using it moves this on.")
    final_expires_at: datetime = Field(description="When it goes however much it is used.")
    idle_seconds: int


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
    procedure: str
    arguments: dict[str, Any]
    mode: Literal["scripted", "model"]
    state: RunState
    place: int | None = Field(None, description="In the queue, while queued; 1 is next.")
    reason: str | None = Field(None, description="Why it failed or was cancelled.")
    before_reset: bool = Field(description="The sandbox has been reset since this run.")
    created_at: datetime
    started_at: datetime | None = None
    ended_at: datetime | None = None
    result: dict[str, Any] | None = None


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
    event: int | None = Field(None, description="The number of the event that an approval logged.")
    result: dict[str, Any] | None = Field(None, description="What the write returned.")
    reason: str | None = None


class Decision(Data):
    id: str
    run_id: str
    step: int = Field(description="The step that verified it.")
    title: str
    summary: str
    revision: int = Field(description="The revision that it was verified against.")
    state: DecisionState
    receipt: Receipt | None = None
