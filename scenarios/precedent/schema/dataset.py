"""A desk, as its file holds it. Times are minutes from the midnight that starts the case's day."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, WithJsonSchema, model_validator

from forkyard.kit import Arguments
from forkyard.kit.models import PackedModel

TRANSFER_MINUTES = 35
"""The least time from landing to the next departure, for a passenger who lacks no help."""
A_DAY = 24 * 60
NEXT_MORNING = 28 * 60
LAST_MINUTE = 72 * 60
MAX_DELAY = 48 * 60
MAX_HOLD = 60
MAX_PARTY_SIZE = 9
MAX_PARTIES = 40
MAX_PASSENGERS = 900
MAX_LABEL, MAX_PROSE = 60, 1000
DIMENSIONS = 384

Code = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_upper=True, pattern=r"^\s*[A-Za-z0-9-]{2,12}\s*$"),
    # llama.cpp builds no grammar from tools whose patterns have classes such as \s.
    WithJsonSchema({"type": "string"}),
]
"""The code of a flight or an airport."""
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_LABEL)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_PROSE)]
Minute = Annotated[int, Field(ge=0, le=LAST_MINUTE)]
Delay = Annotated[int, Field(ge=0, le=MAX_DELAY)]
People = Annotated[int, Field(ge=0, le=MAX_PASSENGERS)]
Vector = Annotated[
    list[Annotated[int, Field(ge=-127, le=127)]],
    Field(min_length=DIMENSIONS, max_length=DIMENSIONS),
]
"""Its values are whole numbers, so that a template and a log are the same on every machine."""
Kind = Literal["rebook", "hold", "hotel", "meal", "priority"]
Need = Literal["unaccompanied minor", "reduced mobility", "medical"]
EmbedderName = Literal["sentence", "hashing"]


class Flight(Arguments):
    """An onward flight from the station."""

    id: Code
    destination: Code
    departs: Minute
    seats: People = Field(description="Those that are free.")
    aboard: People = Field(100, description="Passengers whom a hold would delay.")


class Party(Arguments):
    """Passengers on one booking, who stay together."""

    size: int = Field(ge=1, le=MAX_PARTY_SIZE)
    booked: Code = Field(description="Their onward flight.")
    need: Need | None = Field(None, description="Why they should have priority handling.")


class Disruption(Arguments):
    """A late inbound flight, as the desk first hears of it."""

    flight: Label
    cause: Label = Field(description="Such as weather, technical or crew.")
    report: Prose = Field("", description="What the station says, in its own words.")
    due: Minute = Field(description="Its scheduled arrival.")
    delay: Delay = Field(description="As announced. It may grow or shrink.")
    passengers: People = Field(description="On board.")


class Action(Arguments):
    kind: Kind
    party: int | None = Field(None, ge=1, le=MAX_PARTIES, description="For all but a hold.")
    flight: Code | None = Field(None, description="To rebook on, or to hold.")
    minutes: int | None = Field(None, ge=1, le=MAX_HOLD, description="Of a hold.")

    @model_validator(mode="after")
    def _has_its_own_fields(self) -> Self:
        wanted = {"rebook": {"party", "flight"}, "hold": {"flight", "minutes"}}.get(
            self.kind, {"party"}
        )
        if wanted != {name for name in ("party", "flight", "minutes") if getattr(self, name)}:
            raise ValueError(f"{self.kind} takes {' and '.join(sorted(wanted))}, and nothing else")
        return self


class Tried(Arguments):
    """All of a case's actions of one kind."""

    kind: Kind
    passengers: People
    worked: People = Field(description="For how many of them.")

    @classmethod
    def by_score(cls, kind: Kind, passengers: int, score: int) -> "Tried":
        """Estimate from the case's score: at 1 it worked for no passenger, and at 5 for all."""
        return cls(kind=kind, passengers=passengers, worked=round(passengers * (score - 1) / 4))


class Outcome(Arguments):
    score: int = Field(ge=1, le=5, description="4 and 5 worked, 3 was mixed, 1 and 2 failed.")
    note: Prose = ""
    final_delay: Delay | None = None
    stranded_minutes: int | None = Field(None, ge=0, le=10**7, description="Over all passengers.")
    tried: list[Tried] = Field([], max_length=5)
    simulated: bool = False


class OpenCase(Disruption):
    reference: Label | None = Field(None, description="The desk's own name for the case.")
    parties: list[Party] = Field([], max_length=MAX_PARTIES, description="Numbered from 1.")

    @property
    def connecting(self) -> int:
        return sum(party.size for party in self.parties)

    @property
    def priority(self) -> int:
        return sum(party.size for party in self.parties if party.need)


class ResolvedCase(Disruption):
    reference: Label | None = None
    connecting: People
    priority: People = 0
    outcome: Outcome


class Desk(PackedModel):
    format: Literal[1] = 1
    title: str
    embedder: EmbedderName
    resolved: list[ResolvedCase]
    vectors: list[list[int]]
    """`embedder` made one vector for each resolved case."""
    open: list[OpenCase]
    flights: list[Flight]
