"""The stored form of a transit dataset: gzipped JSON. docs/transit.md defines each field's use."""

import gzip
from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from forkyard.kit.models import PackedModel

DemandLabel = Literal["modelled", "fitted", "measured"]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Assumptions(Record):
    """Planning figures that the timetable does not give."""

    boarding_seconds: int
    max_boarding_seconds: int
    min_trains: int
    max_walk_meters: int
    walk_seconds: int
    walk_meters_per_minute: int
    walk_capacity: int
    bus_capacity: int
    bus_seconds: int
    bus_seconds_per_km: int
    max_bridge_meters: int
    min_buses: int
    max_buses: int


class Planning(Assumptions):
    """With the figures that every city starts from, and that no dataset stores."""

    stranded_minutes: int = 60
    crowding_minutes: int = 5
    track_trains: int = 30
    stop_seconds: int = 30
    layover_minutes: int = 5
    link_kmh: int = 40
    link_capacity: int = 800
    bus_cost: int = 200
    train_cost: int = 1500
    hour_value: int = 20


class Ranking(Record):
    """Points for each unit of a plan's effect. The last two are subtracted."""

    stranded_served: int
    flow_gained: int
    overflow_added: int
    bus: int


class Gravity(Record):
    """The parameters of modelled demand."""

    riders: int
    min_pair_riders: int
    origin_exponent: float
    destination_exponent: float
    decay_minutes: int


class Preset(Record):
    title: str
    routes: list[str]
    start: str
    end: str


class Station(Record):
    """A complex. Its id is the lowest of its GTFS station ids."""

    id: str
    name: str
    lat: float
    lon: float
    names: list[str]
    stop_ids: list[str]


class Route(Record):
    id: str
    label: str
    name: str
    color: str
    text_color: str
    aliases: list[str]
    cars: int
    riders_per_car: int
    patterns: list[list[str]]


class Platform(Record):
    """One route at one station, with its departures an hour in the busier direction."""

    station: str
    route: str
    trains: int
    boards: bool = True
    alights: bool = True
    step_free: bool = False
    """True only where the platform is known to be step-free."""


class Segment(Record):
    """`passes` lists the stations that its trains run through without stopping."""

    id: int
    route: str
    start: str
    end: str
    passes: list[str]
    trains: int
    seconds: int


class Walk(Record):
    id: int
    start: str
    end: str
    meters: int
    seconds: int | None = None
    """The transfer's time, if the feed gives one."""


class Network(Record):
    """Segments are numbered from 0, and walks carry on the same series."""

    stations: list[Station]
    routes: list[Route]
    platforms: list[Platform]
    segments: list[Segment]
    walks: list[Walk]


class Flow(NamedTuple):
    """Riders an hour between two stations, and the links of their baseline path in order."""

    origin: str
    destination: str
    riders: int
    via: list[int]


class Demand(Record):
    label: DemandLabel
    gravity: Gravity | None
    flows: list[Flow]
    """A pair has several where routes share its rides. In format 1 it has one, the fastest."""
    hour_share: float | None = None
    """Set where the hour is this share of a whole day's figures."""


class Examples(Record):
    """Made-up memory and riders, always labelled so. Stations are named by any of their stops."""

    bridge_percent: int
    bridge_route: str
    bridge_stations: list[str]
    bridge_date: date
    elevator_station: str
    elevator_route: str
    elevator_date: date
    trips: list[tuple[str, str]]
    step_free_trips: list[tuple[str, str]]


class Dataset(Record, PackedModel):
    format: Literal[1, 2]
    title: str
    credit: str
    period: str
    assumptions: Assumptions
    ranking: Ranking
    presets: list[Preset]
    network: Network
    demand: Demand
    access: str = ""
    """Where the step-free platforms come from, and how complete they are."""
    examples: Examples | None = None

    def packed(self) -> bytes:
        return gzip.compress(self.model_dump_json(exclude_defaults=True).encode(), 6, mtime=0)

    def write(self, path: Path) -> None:
        path.write_bytes(self.packed())
