"""Sandboxes, their datasets and their events, as callers see them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from forkyard.kit.models import Data, copied, parse
from forkyard.kit.scenario import Scenario
from forkyard.sandboxes.branch import Reason, ReplacedLog
from forkyard.sandboxes.sandbox import FOREVER, Sandbox
from forkyard.storage.store import Store, moment
from forkyard.worlds import log
from forkyard.worlds.templates import Origin, Template

IMPORTED = "imported:"
"""Starts the actor of each event that came in a bundle."""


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
    team: str | None = Field(description="The team that shares it. `seat_id` is then the caller's.")
    class_id: str | None
    watching: bool = Field(description="The caller is staff of its class, and may only look.")
    undo_seconds: int = Field(description="How long a reset or a rewind keeps what it replaces.")
    undo: KeptRecord | None = Field(description="What `undo-reset` would bring back.")
    kept: list[KeptRecord] = Field(description="Newest first.")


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


def event_record(scenario: Scenario, base: int, event: log.Event) -> EventRecord:
    write = scenario.write(event.statement, event.version)
    said = write.says and write.says(parse(write.parameters, event.parameters), event.result)
    return EventRecord(
        number=event.seq,
        revision=base + event.seq,
        summary=said or event.statement,
        statement=event.statement,
        version=event.version,
        parameters=event.parameters,
        result=event.result,
        at=moment(event.at),
        actor=event.actor.removeprefix(IMPORTED),
        imported=event.actor.startswith(IMPORTED),
    )


def sandbox_record(store: Store, sandbox: Sandbox, revision: int, digest: str) -> SandboxRecord:
    return copied(
        SandboxRecord,
        sandbox,
        scenario=sandbox.template.scenario,
        dataset=sandbox.template.dataset,
        version=sandbox.template.id,
        about=DatasetInfo.of(sandbox.template),
        revision=revision,
        digest=digest,
        created_at=moment(sandbox.created_at),
        expires_at=moment(min(sandbox.expires_at, FOREVER)),
        final_expires_at=moment(min(sandbox.ends_at, FOREVER)),
        idle_seconds=sandbox.idle_ms // 1000,
        kept_with=("class" if sandbox.enrolment else "account") if sandbox.lasting else None,
        events=revision - sandbox.base,
        hibernating=sandbox.bundle is not None,
        seat_id=sandbox.enrolment.own_seat if sandbox.enrolment else None,
        team=sandbox.enrolment.team if sandbox.enrolment else None,
        class_id=sandbox.enrolment.classroom if sandbox.enrolment else None,
        undo_seconds=store.config.undo_seconds,
        undo=_kept_record(sandbox.undoable) if sandbox.undoable else None,
        kept=[_kept_record(each) for each in sandbox.kept],
    )


def _kept_record(kept: ReplacedLog) -> KeptRecord:
    return KeptRecord(
        revision=kept.revision,
        events=kept.length,
        replaced_by=kept.reason,
        replaced_at=moment(kept.kept_at),
        kept_until=moment(kept.until),
    )
