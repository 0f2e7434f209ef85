"""The parameters of logged writes."""

from pydantic import Field

from forkyard.kit import Arguments, Text
from scenarios.precedent.models.requests import MAX_CITED
from scenarios.precedent.schema.dataset import (
    MAX_PARTIES,
    Action,
    EmbedderName,
    Label,
    Outcome,
    Prose,
    Vector,
)


class Item(Arguments):
    action: Action
    title: Text
    cites: list[Label] = Field([], max_length=MAX_CITED)
    instead_of: Action | None = None
    after: Action | None = Field(
        None,
        description="Of a meal or a hotel: the proposed move that calls for it.",
        # Version 1 of the writes logged no such field, and a replay must log the same.
        exclude_if=lambda action: action is None,
    )


class Deciding(Arguments):
    case: Label
    items: list[Item] = Field(min_length=1, max_length=4 * MAX_PARTIES)
    reason: Prose = ""
    own: bool = Field(
        False, description="A person's own action, which they may once have rejected."
    )


class Resolving(Arguments):
    case: Label
    decisions: int = Field(ge=0, le=10**6, description="How many the outcome was worked out for.")
    outcome: Outcome
    gap_reason: Prose
    embedder: EmbedderName
    vector: Vector
