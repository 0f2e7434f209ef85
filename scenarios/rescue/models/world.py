"""What is in a sandbox. Times are minutes of the exercise clock, from midnight."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from forkyard.kit import Data

FIRST_MINUTE = 8 * 60
LAST_MINUTE = 48 * 60
AMBER_MINUTES = 60
RED_MINUTES = 120
LEASE_MINUTES = 8 * 60
MAX_ALIVE = 999

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Minute = Annotated[int, Field(ge=0, le=LAST_MINUTE)]
Number = Annotated[int, Field(ge=0, le=10**9)]
Status = Literal["OPEN", "SEARCH", "RESCUE", "CLOSED"]
Role = Literal["lead", "support"]
Welfare = Literal["green", "amber", "red"]
Reason = Literal["UNKNOWN_LEASE", "STALE_EPOCH", "LEASE_EXPIRED", "NOT_LEAD"]
Place = Literal[
    "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"
]


class Clock(Data):
    minute: int
    speed: int = Field(description="Minutes of the exercise in a real one; 0 while it is paused.")
    next_due: int | None = Field(description="The next minute at which anything falls due.")
    due_in_ms: int | None = Field(description="While it plays: when to call `tick`.")
    ended: bool


class Lease(Data):
    id: int
    team: str
    worksite: str
    role: Role
    epoch: int
    state: Literal["ACTIVE", "RELEASED", "FENCED"] = Field(
        description="An ACTIVE lease is valid until it expires."
    )
    granted: int
    expires: int
    ended: int | None = None
    arrives: int = Field(description="When the team reaches the worksite.")
    metres: int = Field(description="Of its way there, along the streets.")


class Worksite(Data):
    id: str
    sector: str
    x: int
    y: int
    use: str
    floors: int
    collapse: str
    triage: str = Field(description="A to D; A is the most urgent.")
    status: Status
    live: int | None = Field(None, description="People known to be alive there; null if unknown.")
    epoch: int
    lead: str | None = Field(None, description="Whose lead lease is ACTIVE, though it may be over.")


class Team(Data):
    id: str
    base: str
    at: str = Field(description="The base or worksite that it is at, or on its way to.")
    radio: bool = Field(description="A team whose radio works is heard at every minute.")
    heard: int
    welfare: Welfare
    lease: Lease | None = Field(None, description="Its latest, whatever has become of it.")
    free: bool = Field(description="It holds no valid lease.")


class Observation(Data):
    id: str
    message: str = Field(description="The device's own id for it.")
    team: str
    worksite: str
    lease: int | None = None
    epoch: int | None = None
    status: Status | None = None
    live: int | None = None
    place: Place | None = None
    seen: int
    arrived: int
    fence: Reason | None = Field(None, description="Why it didn't count as the lead's, if so.")
    conflicts_with: str | None = None


class Count(Data):
    """A number of people alive, with who counted them and when."""

    live: int
    team: str
    seen: int


class Alert(Data):
    """Word of survivors, waiting for a person."""

    id: int
    worksite: str
    raised: int
    live: int = Field(description="The most that any of its reports counts.")
    reports: int
    word: str = Field(description="The observation that counts them.")
    reported: Count | None = Field(None, description="What that observation says.")
    on_record: Count | None = Field(None, description="The worksite's own count, if it has one.")


class Reassignment(Data):
    """A silent lead's worksite, waiting for a person."""

    id: int
    worksite: str
    team: str
    silent_since: int
    queued: int


class Tally(Data):
    reports: int
    refused: dict[Reason, int] = Field(description="RejectedWrites, by reason.")
    conflicts: int


class Board(Data):
    clock: Clock
    worksites: list[Worksite]
    teams: list[Team]
    alerts: list[Alert]
    queue: list[Reassignment]
    reports: list[Observation] = Field(description="The latest 50, newest first.")
    tally: Tally


class Shape(Data):
    id: str
    x: int
    y: int
    path: str


class Map(Data):
    """Paths are SVG path data, in metres east and south of the district's corner."""

    width: int
    height: int
    buildings: str
    damaged: str
    streets: str
    sectors: list[Shape]
    worksites: list[Shape]
    bases: list[Shape]


class Route(Data):
    team: str
    points: list[int] = Field(description="x, y, x, y and so on, from where it set out.")


class Picture(Board):
    map: Map
    routes: list[Route] = Field(description="Of the teams that hold a valid lease.")
