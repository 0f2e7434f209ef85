"""Share links and recordings, as callers see them."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from forkyard.kit.models import Data
from forkyard.runs.records import Decision, RunRecord, ToolAnswer
from forkyard.sandboxes.records import DatasetInfo


class Share(Data):
    id: str
    run_id: str
    token: str = Field(description="Shows the run to whoever has it, at `/shared#TOKEN`.")
    created_at: datetime


class RunView(Data):
    """All that a room needs to show one run, read-only."""

    scenario: str
    title: str
    dataset: DatasetInfo
    picture: ToolAnswer = Field(description="As the run left it, with its plan if approved.")
    run: RunRecord
    decisions: list[Decision]


class Recording(RunView):
    """A file that a browser can play with no server. It is never a live answer."""

    format: Literal["forkyard-recording"] = "forkyard-recording"
    version: Literal[1] = 1
    recorded_at: datetime
