"""What is in a sandbox. Times are minutes from the midnight that starts a case's day."""

from typing import Literal

from pydantic import Field

from forkyard.kit import Data
from scenarios.precedent.schema.dataset import Action, EmbedderName, Kind, Need, Outcome

Lack = Literal["travel", "hotel", "priority"]
Verdict = Literal["approved", "edited", "rejected"]
Went = Literal["worked", "mixed", "failed"]


def went(score: int) -> Went:
    return "worked" if score >= 4 else "mixed" if score == 3 else "failed"


class Heading(Data):
    """A case, as a list shows it."""

    id: str
    reference: str | None = Field(None, description="An imported case's own name.")
    status: Literal["open", "resolved"]
    flight: str
    cause: str
    report: str
    due: int
    delay: int
    passengers: int
    connecting: int
    priority: int = Field(description="Connecting passengers who need priority handling.")


class Queued(Heading):
    unhandled: int = Field(description="Passengers with a gap in their coverage.")
    decisions: int


class Resolved(Heading):
    outcome: Outcome
    went: Went
    gap_reason: str | None = Field(None, description="Why it was closed with a gap.")
    own: bool = Field(description="It was closed in this sandbox.")


class Onward(Data):
    id: str
    destination: str
    departs: int
    seats: int = Field(description="Those that are free now. All open cases share them.")
    aboard: int
    held: int = Field(description="Minutes.")

    @property
    def leaves(self) -> int:
        return self.departs + self.held


class Covered(Data):
    """A party, and what has been approved for it."""

    number: int
    size: int
    need: Need | None
    booked: str
    destination: str
    misses: bool = Field(description="By the announced delay, it misses its flight as scheduled.")
    flight: str = Field(description="The one that it is on now.")
    departs: int = Field(description="Of that flight, with any hold.")
    given: list[Kind]
    lacks: list[Lack] = Field(description="travel: no flight that it can make. Empty if covered.")


class Coverage(Data):
    """Worked out afresh on every read."""

    connecting: int
    unhandled: int
    parties: list[Covered]


class Chip(Data):
    """A precedent, as an action cites it."""

    id: str
    flight: str
    score: int
    went: Went


class Decided(Data):
    number: int = Field(description="Its event's.")
    case: str
    verdict: Verdict
    reason: str | None = None
    action: Action = Field(description="What was approved, or rejected.")
    instead_of: Action | None = Field(None, description="Of an edit: what had been proposed.")
    title: str
    cites: list[Chip]
    replaced: bool = Field(False, description="Of a rebooking: the party has been moved again.")


class CaseFile(Data):
    case: Heading
    resolved: Resolved | None
    coverage: Coverage = Field(description="Cases that came with the history have no parties.")
    flights: list[Onward] = Field(
        description="To its parties' destinations, in order of departure."
    )
    decisions: list[Decided] = Field(description="On this case, oldest first.")
    cited: list[Decided] = Field(description="The latest 20 on actions that leant on this case.")


class Picture(Data):
    title: str
    embedder: EmbedderName
    open: int
    resolved: int
    queue: list[Queued] = Field(description="Up to 100, those entered here first.")
    closed: list[Resolved] = Field(description="The latest 20 that were closed here.")
    causes: dict[str, int] = Field(description="Resolved cases, by cause.")
    flights: list[Onward] = Field(description="Up to 200, in order of departure.")
    transfer: int = Field(description="Minutes from landing to the first flight that can be made.")
