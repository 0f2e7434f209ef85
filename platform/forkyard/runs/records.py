"""Sandboxes, runs, steps and decisions, as callers see them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from forkyard.kit.answers import Answer
from forkyard.kit.facts import Change
from forkyard.kit.models import Data
from forkyard.kit.tools import ToolKind
from forkyard.runs.talk.records import Talk
from forkyard.sandbox.jobs import Job, JobState
from forkyard.sandbox.line import Reason
from forkyard.storage.store import moment
from forkyard.worlds.templates import Origin, Template

Mode = Literal["scripted", "model"]
RunState = Literal["queued", "running", "finished", "failed", "cancelled"]
StepState = Literal["queued", "running", "finished", "failed", "stopped"]
DecisionState = Literal["proposed", "approved", "rejected", "stale"]

UNENDED = ("queued", "running")
IMPORTED = "imported:"
"""Starts the actor of each event that came in a bundle."""
LONGEST_TEXT = 2000


def clipped(text: str) -> str:
    """A title or a reason as the journal stores it. Either may quote what a caller sent."""
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"


class PresetInfo(Data):
    id: str
    title: str
    description: str
    arguments: dict[str, Any]


class UploadInfo(Data):
    imported_at: datetime
    covers: str = Field(description="The date and the hour that it describes, if it has any.")
    by: Literal["operator", "instructor"]
    public: bool = Field(description="If not, only its owner and their classes see it.")

    @staticmethod
    def of(origin: Origin) -> "UploadInfo":
        figures = origin.report["figures"]
        hour = f"{figures['hour']:0>2}:00" if "hour" in figures else ""
        return UploadInfo(
            imported_at=moment(origin.imported_at),
            covers=f"{figures.get('date', '')} {hour}".strip(),
            by="instructor" if origin.owner else "operator",
            public=origin.public,
        )


class DatasetInfo(Data):
    name: str
    title: str
    description: str
    credit: str
    notice: str = Field(description="What is modelled or synthetic in it.")
    presets: list[PresetInfo] = Field(
        [], description="An imported dataset's, in place of the first procedure's."
    )

    upload: UploadInfo | None = Field(None, description="Null for a bundled one.")

    @staticmethod
    def of(template: Template) -> "DatasetInfo":
        upload = template.origin and UploadInfo.of(template.origin)
        return DatasetInfo(name=template.dataset, upload=upload, **template.about)


class Failure(Data):
    code: str
    detail: str
    file: str | None = None
    row: int | None = None
    column: str | None = None


class JobRecord(Data):
    id: str
    state: JobState
    stage: str = Field(description="What is being done, while it runs.")
    percent: int
    created_at: datetime
    failure: Failure | None

    @staticmethod
    def of(job: Job) -> "JobRecord":
        return JobRecord(
            id=job.id,
            state=job.state,
            stage=job.stage,
            percent=job.percent,
            created_at=moment(job.created_at),
            failure=Failure(**job.outcome) if job.state == "failed" else None,
        )


class KeptRecord(Data):
    """What a reset, a rewind or an undo replaced. Rewinding to its revision brings it back."""

    revision: int
    events: int
    replaced_by: Reason
    replaced_at: datetime
    kept_until: datetime


class SandboxRecord(Data):
    id: str
    name: str | None = Field(description="What its owner calls it.")
    recent: list[str] = Field([], description="In a list: its latest events, in words.")
    scenario: str
    dataset: str
    version: str = Field(description="Of its dataset.")
    about: DatasetInfo = Field(description="Its dataset, even one that is private or removed.")
    revision: int = Field(
        description="Rises with every write, reset, undo and rewind, and never falls."
    )
    digest: str = Field(description="A hash of the world, leaving out the log and the revision.")
    created_at: datetime
    expires_at: datetime = Field(description="When it goes if left alone. Using it moves this on.")
    final_expires_at: datetime = Field(description="When it goes however much it is used.")
    idle_seconds: int
    kept_with: Literal["account", "class"] | None = Field(
        description="It lasts as long as that does, and the three above are millennia away."
    )
    events: int = Field(description="The length of its log.")
    hibernating: bool = Field(description="Only ever true in a list, which wakes nothing.")
    imported: bool = Field(description="It came from a bundle, and is never graded.")
    seat_id: str | None = Field(description="The seat that it belongs to, if it is in a class.")
    class_id: str | None
    watching: bool = Field(description="The caller is staff of its class, and may only look.")
    undo_seconds: int = Field(description="How long a reset or a rewind keeps what it replaces.")
    undo: KeptRecord | None = Field(description="What `undo-reset` would bring back.")
    kept: list[KeptRecord] = Field(description="Newest first.")


class RebuiltSandbox(SandboxRecord):
    digest_before: str = Field(description="Of the graph that was thrown away.")
    digest_after: str = Field(description="Of the graph made from the log.")
    events_replayed: int
    replay_ms: int


class EventRecord(Data):
    number: int
    revision: int = Field(description="The sandbox's, just after this event.")
    summary: str
    statement: str
    version: int
    parameters: dict[str, Any]
    result: dict[str, Any]
    at: datetime
    actor: str
    imported: bool


class Diff(Data):
    from_revision: int | None = Field(description="Null is the template.")
    to_revision: int
    changes: list[Change] = Field(description="Empty only if the two worlds are the same.")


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


class Figure(Data):
    name: str
    title: str
    first: int | float | None
    second: int | float | None
    change: int | float | None = Field(description="The second less the first.")


class Comparison(Data):
    first: RunSummary
    second: RunSummary
    figures: list[Figure] = Field(description="Every number at the top of their results.")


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
