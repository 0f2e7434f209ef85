"""Alternatives, their comparison and their maps, as callers see them."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from forkyard.kit.geography import Feature
from forkyard.kit.measures import Better
from forkyard.kit.models import Data, copied
from forkyard.sandboxes.alternatives import StoredAlternative
from forkyard.sandboxes.records import DatasetInfo
from forkyard.storage.store import moment


class Alternative(Data):
    id: str
    name: str
    events: int
    digest: str = Field(description="Equal to the sandbox's while that is in this state.")
    saved_at: datetime
    saved_by: str
    imported: bool

    @classmethod
    def of(cls, stored: StoredAlternative) -> "Alternative":
        return copied(cls, stored, saved_at=moment(stored.saved_at))


class MeasureInfo(Data):
    name: str
    title: str
    better: Better | None
    assumes: tuple[str, ...] = Field(description="Compare it only where these measures are equal.")
    step: int = Field(description="The step of each alternative that gives it.")
    field: str = Field(description="Where it is in that tool's data. A list gives its length.")


class MeasuringStep(Data):
    """Calling its tool with `?alternative=` gives the rows and the Cypher."""

    number: int
    tool: str
    title: str
    summary: str
    statements: list[str]
    queries: int
    engine_ms: float


class MeasuredAlternative(Data):
    id: str
    name: str
    imported: bool
    events: int
    changes: list[str] = Field(description="Its latest 100 events, in words, oldest first.")
    figures: dict[str, int | float | None] = Field(description="By the measures' names.")
    steps: list[MeasuringStep]


class AlternativeComparison(Data):
    dataset: DatasetInfo
    measures: list[MeasureInfo]
    alternatives: list[MeasuredAlternative]


class FeatureCollection(Data):
    type: Literal["FeatureCollection"] = "FeatureCollection"
    name: str
    credit: str
    notice: str = Field(description="What is modelled or synthetic in it.")
    features: list[Feature]
