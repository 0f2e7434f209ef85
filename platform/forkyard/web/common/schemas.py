"""Bodies of requests and responses, beside those in each feature's `records`."""

import re
import unicodedata
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from forkyard.agents.records import Agent
from forkyard.bundles.records import Share
from forkyard.classes.records import ExerciseInfo
from forkyard.kit.importing import InputFile
from forkyard.kit.models import Arguments, Data, Text
from forkyard.kit.tools import ToolKind
from forkyard.runs.records import Decision, Mode, RunSummary
from forkyard.runs.transcripts import Question
from forkyard.sandboxes.records import DatasetInfo, EventRecord, PresetInfo, SandboxRecord

T = TypeVar("T")


def one_line(text: str) -> str:
    """The text without characters that would break a line, or reverse the text around them."""
    kept = "".join(c for c in " ".join(text.split()) if not _UNSEEN.match(c))
    if not kept.strip("\u200c\u200d "):
        raise ValueError("it needs a visible character")
    return unicodedata.normalize("NFC", kept.strip())


_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")

Name = Annotated[str, StringConstraints(max_length=120), AfterValidator(one_line)]
Message = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]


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
    offset: int | None = Field(
        None,
        exclude_if=lambda at: at is None,
        description="For bad_cypher: the characters before the fault.",
    )


class Health(Data):
    status: Literal["ok"] = "ok"


class Token(Data):
    token: str


class Me(Data):
    visitor: bool = Field(description="Whether the caller holds a live grant.")
    signed_in: bool
    sandbox_limit: int
    maintenance: str | None = Field(description="The admin's message, which may be empty.")
    sends_mail: bool = Field(description="If not, mail goes to the operator's console.")
    model: str | None = Field(description="The site's language model. If null, all is scripted.")
    sign_on: str | None = Field(description="The name of its provider, at `/sso/login`.")


class Code(Arguments):
    code: Text


class SeatChoice(Arguments):
    bring_seats: list[Text] | None = Field(
        None,
        description="The ids of the caller's seats that are their own, and so go with them. If it "
        "is left out while they hold any, the answer is 409 `seats_held`, with the `seats`.",
    )


class ToolInfo(Data):
    name: str
    title: str
    description: str
    kind: ToolKind
    input_schema: dict[str, Any]
    output_schema: dict[str, Any] = Field(description="Of the answer's `data`.")


class ProcedureInfo(Data):
    name: str
    title: str
    description: str
    input_schema: dict[str, Any]
    output_schema: dict[str, Any] = Field(description="Of the run's `result`.")
    consults: str = Field(description="What a model does in it, in model mode. May be empty.")
    presets: list[PresetInfo]


class ImporterInfo(Data):
    files: list[InputFile]
    options_schema: dict[str, Any]
    most_bytes: int = Field(description="Of an upload, all its files together.")
    previews: bool = Field(description="Whether `POST /import-previews` takes its files.")


class StatementInfo(Data):
    name: str
    version: int
    cypher: str


class ScenarioInfo(Data):
    id: str
    title: str
    summary: str
    picture: str = Field(description="The read tool that gives what the room draws.")
    datasets: list[DatasetInfo]
    tools: list[ToolInfo]
    procedures: list[ProcedureInfo]
    exercises: list[ExerciseInfo]
    importer: ImporterInfo | None = Field(description="What an upload takes, if it takes any.")
    provable: bool = Field(description="It has an oracle.")
    remembers: bool = Field(description="Its worlds keep findings.")
    mapped: bool = Field(description="Its sandboxes export GeoJSON.")


class OpenSandbox(Arguments):
    scenario: Text
    dataset: Text | None = None
    reuse: bool = Field(False, description="Give the caller's latest of this kind, if any.")


class StartRun(Arguments):
    procedure: Text | None = None
    arguments: dict[str, Any] | None = Field(None, description="The first preset's by default.")
    mode: Mode | None = Field(None, description="`model` if there is a question, else `scripted`.")
    question: Question | None = Field(
        None,
        description="In plain words, for the model. A procedure beside it takes over if the model "
        "fails. The procedure `model.analyst` answers it with Cypher.",
    )

    @model_validator(mode="after")
    def _a_script_takes_no_question(self) -> Self:
        if self.question and self.mode == "scripted":
            raise ValueError("a question needs the mode model")
        return self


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


class AgentPage(Page[Agent]):
    """Newest first."""


class SharePage(Page[Share]):
    """Newest first."""
