"""Agents and their activity, as callers see them."""

from datetime import datetime

from pydantic import Field

from forkyard.kit.models import Data
from forkyard.runs.records import Decision, RunState


class Agent(Data):
    id: str
    created_at: datetime
    token: str = Field(description="Uses this sandbox's tools. Never approves, rejects or grades.")


class Activity(Data):
    """What a room watches while an agent may be at work in its sandbox."""

    revision: int
    run_id: str | None = Field(description="The latest run.")
    run_state: RunState | None
    calls: int = Field(description="Its steps, if it is an agent's calls. Otherwise 0.")
    queue: list[Decision] = Field(description="Open decisions that an agent wants approved.")
