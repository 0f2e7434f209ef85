"""The answers of tools and procedures."""

from typing import Any

from pydantic import Field

from forkyard.kit import Data
from scenarios.precedent.models.world import CaseFile, Chip, Coverage, Decided, Resolved
from scenarios.precedent.schema.dataset import Action, EmbedderName


class Precedent(Resolved):
    """Similarity, standing and rank are in thousandths."""

    similarity: int
    approved: int = Field(description="Cases on which people approved all that leant on it.")
    edited: int
    rejected: int
    reasons: list[str] = Field(description="The latest three given for overruling it.")
    standing: int = Field(description="What those decisions add to its similarity, or take away.")
    rank: int = Field(description="Similarity and standing. The highest comes first.")

    def chip(self) -> Chip:
        return Chip(**dict(self), score=self.outcome.score)


class Recalled(Data):
    question: str = Field(description="The summary that was embedded.")
    embedder: EmbedderName
    precedents: list[Precedent]
    floor: int = Field(description="The least similarity that counts.")
    indexed: int = Field(description="Cases in the vector index: the resolved ones.")
    cases: int = Field(description="All, the open ones too.")
    plan: list[str] = Field(description="FalkorDB's plan for the search, one operator a line.")


class Changed(Data):
    """The same question, before a decision and now."""

    case: str
    question: str
    decision: int | None = Field(description="Null if nothing has been decided or closed yet.")
    before: list[Precedent]
    after: list[Precedent]
    decisions: list[Decided] = Field(description="Up to 50 of those made since.")
    closed: list[Chip] = Field(description="Cases closed since.")


class SideBySide(Data):
    first: CaseFile
    second: CaseFile
    differences: list[str]


class Advice(Data):
    action: Action
    title: str
    why: str
    passengers: int
    chance: int | None = Field(description="Of making the flight, in percent, by the precedents.")
    cites: list[Chip] = Field(description="Empty where nothing similar is remembered.")


class Advised(Data):
    case: str
    likely_delay: int = Field(description="The median of what the precedents say it will become.")
    advice: list[Advice]
    unhandled_after: int = Field(description="Passengers who would still have a gap.")


class Checked(Data):
    """An action that the case can take now."""

    case: str
    title: str
    passengers: int
    moves_again: bool = Field(False, description="It takes the place of an approved rebooking.")


class Closed(Data):
    case: Resolved
    already: bool = Field(description="It had been closed before. This is that result.")


class Proposal(Advice):
    decision_id: str = Field(description="Approve it, or reject it with a reason.")


class FollowUp(Data):
    procedure: str
    arguments: dict[str, Any]


class Handling(Data):
    summary: str
    case: str
    precedents: list[Precedent]
    likely_delay: int
    proposals: list[Proposal]
    coverage: Coverage = Field(description="Before any of them.")
    decision_id: str | None = Field(description="All the proposals at once.")
    follow_up: FollowUp | None = Field(description="Closes the case, if they leave no gap.")
    sources: dict[str, int] = Field(description="The step behind each figure.")


class Amended(Checked):
    summary: str
    decision_id: str


class Learnt(Data):
    summary: str
    case: Resolved
    changed: Changed
    sources: dict[str, int]
