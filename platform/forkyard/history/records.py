"""Diffs, comparisons and rebuilds, as callers see them."""

from pydantic import Field

from forkyard.history.diffs import Change
from forkyard.kit.models import Data
from forkyard.runs.records import RunSummary
from forkyard.sandboxes.records import SandboxRecord


class Diff(Data):
    from_revision: int | None = Field(description="Null is the template.")
    to_revision: int
    changes: list[Change] = Field(description="Empty only if the two worlds are the same.")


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


class RebuiltSandbox(SandboxRecord):
    digest_before: str = Field(description="Of the graph that was thrown away.")
    digest_after: str = Field(description="Of the graph made from the log.")
    events_replayed: int
    replay_ms: int
