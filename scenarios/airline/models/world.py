"""What an airline's day is made of."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from forkyard.kit import Arguments, Data
from forkyard.kit.wording import clock

MAX_FLIGHTS = 50_000
MAX_DISRUPTIONS = 20

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Minutes = Annotated[int, Field(ge=-(10**6), le=10**6)]
Kind = Literal["flight", "aircraft", "airport"]
Via = Literal["aircraft", "crew"]
Status = Literal["scheduled", "cancelled", "not_flown"]


def describe(kind: str, target: str, starts: int, ends: int) -> str:
    state = {"flight": "held", "aircraft": "out of service", "airport": "closed"}[kind]
    return f"{target} {state} from {clock(starts)} to {clock(ends)}"


class Window(Data):
    """A disruption in force. Times are minutes from midnight, on the airline's clock."""

    id: int
    kind: Kind
    target: str
    starts: int
    ends: int

    def __str__(self) -> str:
        return describe(self.kind, self.target, self.starts, self.ends)


class Flight(Arguments):
    id: Name
    origin: Name
    destination: Name
    departs: Minutes
    arrives: Minutes
    tail: Name | None
    crew: Name | None
    status: Status = Field(description="not_flown: the source data has it as cancelled.")
    ferry: bool


class Late(Arguments):
    """A flight's delay, and what binds it."""

    flight: Name
    delay: int = Field(ge=0, le=10**6)
    waits_for: Name | None = None
    via: Via | None = None
    slack: Minutes | None = None
    held_by: int | None = Field(None, description="The disruption whose end it waits for.")


class Airport(Data):
    code: str
    name: str
    latitude: float | None
    longitude: float | None


class Resource(Data):
    """An aircraft or a crew."""

    id: str
    starts_at: str
    standby: bool


class Rules(Data):
    min_turn: int
    min_rest: int
    duty_overhead: int
    duty_limit: int = Field(description="A placeholder, not a regulatory figure.")
    max_delay: int


class Weights(Data):
    """Points of cost. A missed connection is one passenger's."""

    delay_minute: int
    missed_connection: int
    cancellation: int
    spare: int
    swap: int
    reserve: int
    ferry: int


class Figures(Data):
    delay_minutes: int
    late_flights: int
    cancellations: int
    missed_connections: int = Field(description="Passengers.")
    cost: int


class Schedule(Data):
    title: str
    clock: str
    generated: str
    version: int
    rules: Rules
    weights: Weights
    airports: list[Airport]
    aircraft: list[Resource]
    crews: list[Resource]
    flights: list[Flight]
    late: list[Late]
    disruptions: list[Window]
    notes: list[str]
