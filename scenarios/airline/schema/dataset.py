"""The dataset's file. Times are whole minutes from midnight, on one clock for all airports."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from forkyard.kit.models import PackedModel


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Airport(NamedTuple):
    code: str
    name: str
    latitude: float | None
    longitude: float | None


class Flight(NamedTuple):
    id: str
    origin: str
    destination: str
    departs: int
    arrives: int
    tail: str | None
    crew: str | None
    passengers: int
    status: Literal["scheduled", "not_flown"] = "scheduled"
    """not_flown: the source has it as cancelled, so it is in no rotation."""


def rosters(flights: Iterable[Flight], key: str) -> dict[str, list[Flight]]:
    """The scheduled flights of each "tail" or each "crew", in order of departure."""
    grouped = defaultdict(list)
    for flight in sorted(flights, key=lambda each: (each.departs, each.id)):
        if flight.status == "scheduled":
            grouped[getattr(flight, key)].append(flight)
    return grouped


class Standby(NamedTuple):
    """A spare aircraft or a reserve crew, and where it waits all day."""

    id: str
    base: str


class Connection(NamedTuple):
    inbound: str
    outbound: str
    passengers: int


class Turn(NamedTuple):
    """Two legs that one aircraft really flew in a row, for any carrier in the source."""

    carrier: str
    minimum: int
    ground: int
    inbound_delay: int
    late_aircraft: int


class Rules(Record):
    min_turn: int = 35
    min_rest: int = 30
    min_connection: int = 30
    duty_overhead: int = 60
    """Briefing before a crew's first flight, and signing off after its last."""
    duty_limit: int = 780
    max_delay: int = 480


class Weights(Record):
    delay_minute: int = 1
    missed_connection: int = 4
    cancellation: int = 300
    spare: int = 60
    swap: int = 30
    reserve: int = 60
    ferry: int = 200


class Dataset(Record, PackedModel):
    format: Literal[1] = 1
    title: str
    clock: str
    """The name of the clock, such as "Chicago time (UTC-6)"."""
    generated: str
    """A sentence that says which parts are not real."""
    airports: list[Airport]
    flights: list[Flight]
    spares: list[Standby]
    reserves: list[Standby]
    connections: list[Connection]
    rules: Rules = Rules()
    weights: Weights = Weights()
    day: str = ""
    turns: list[Turn] = []
