"""Bodies of requests and responses, beside those in `forkyard.runs.records`."""

from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import Field, StringConstraints

from forkyard.kit.models import Arguments, Data, Text
from forkyard.kit.tools import ToolKind
from forkyard.runs.records import (
    DatasetInfo,
    Decision,
    EventRecord,
    RunSummary,
    SandboxRecord,
    Share,
)

T = TypeVar("T")


class FieldFault(Data):
    field: str
    detail: str


class Problem(Data):
    """An RFC 9457 problem document. Some codes add members of their own."""

    type: str
    title: str
    status: int
    detail: str
    code: str = Field(description="Stable, for programs.")
    errors: list[FieldFault] = []


class Health(Data):
    status: Literal["ok"] = "ok"


class Token(Data):
    token: str


class Me(Data):
    visitor: bool = Field(description="Whether the caller holds a live grant.")
    signed_in: bool
    sandbox_limit: int


class Credentials(Arguments):
    email: Annotated[str, StringConstraints(min_length=1, max_length=254)]
    password: Annotated[str, StringConstraints(min_length=1, max_length=1024)]


class AccountRecord(Data):
    email: str


class RecoveryLink(Data):
    url: str
    code: str
    expires_at: datetime


class Recover(Arguments):
    code: Text


class ToolInfo(Data):
    name: str
    title: str
    description: str
    kind: ToolKind
    input_schema: dict[str, Any]
    output_schema: dict[str, Any] = Field(description="Of the answer's `data`.")


class PresetInfo(Data):
    id: str
    title: str
    description: str
    arguments: dict[str, Any]


class ProcedureInfo(Data):
    name: str
    title: str
    description: str
    input_schema: dict[str, Any]
    output_schema: dict[str, Any] = Field(description="Of the run's `result`.")
    presets: list[PresetInfo]


class ScenarioInfo(Data):
    id: str
    title: str
    summary: str
    picture: str = Field(description="The read tool that gives what the room draws.")
    datasets: list[DatasetInfo]
    tools: list[ToolInfo]
    procedures: list[ProcedureInfo]
    exercises: list[dict[str, Any]] = []


class OpenSandbox(Arguments):
    scenario: Text
    dataset: Text | None = None
    reuse: bool = Field(False, description="Give the caller's latest of this kind, if any.")


class StartRun(Arguments):
    procedure: Text | None = None
    arguments: dict[str, Any] | None = Field(None, description="The first preset's by default.")
    mode: Literal["scripted"] = "scripted"


class Reject(Arguments):
    reason: Annotated[str, StringConstraints(max_length=2000)] | None = None


class Rewind(Arguments):
    revision: int = Field(ge=0, le=2**48, description="Of an event, or of something kept.")


class Page(Data, Generic[T]):
    results: list[T]
    next: str | None = Field(description="The path of the next page.")


class SandboxPage(Page[SandboxRecord]):
    """Newest first."""


class RunPage(Page[RunSummary]):
    """Newest first."""


class DecisionPage(Page[Decision]):
    """Those of the newest run first."""


class EventPage(Page[EventRecord]):
    """Oldest first."""


class SharePage(Page[Share]):
    """Newest first."""
