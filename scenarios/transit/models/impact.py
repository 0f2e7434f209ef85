"""What a closure does to riders."""

from typing import Literal

from pydantic import Field

from forkyard.kit import Data
from scenarios.transit.models.network import Closure
from scenarios.transit.models.terms import (
    DemandLabel,
    Direction,
    Fault,
    LinkId,
    LinkKind,
    RouteId,
    StationId,
)


class StationRiders(Data):
    station: StationId
    riders: int


class Boarding(StationRiders):
    stops_upstream: int = Field(description="Stops from the nearest closed station.")


class UpstreamBand(Data):
    stops_upstream: int
    riders: int
    cumulative_riders: int


class Hit(Data):
    """Tool `who_is_hit`."""

    demand: DemandLabel
    closed_segments: list[LinkId]
    closed_stations: list[StationId] = Field(description="Both ends of every closed segment.")
    displaced_riders: int
    displaced_pairs: int
    boarding_at_closed: int
    upstream: list[UpstreamBand]
    boarding: list[Boarding] = Field(description="Most riders first.")
    closures: list[Closure] = []


class Overload(Data):
    """A link over capacity that carries more riders than it does with nothing closed."""

    link: LinkId
    kind: LinkKind
    from_: StationId = Field(alias="from")
    to: StationId
    baseline: int
    load: int
    capacity: int
    added: int = Field(0, description="Its part of the overflow.")


class LinkRiders(Data):
    link: LinkId
    riders: int


class Room(Data):
    """How far all demand could grow before this segment is full."""

    link: LinkId
    route: RouteId
    from_: StationId = Field(alias="from")
    to: StationId
    load: int
    capacity: int
    percent: int = Field(description="Rounded down. Below 0, it is over capacity already.")
    riders: int = Field(description="That share of all the riders who have a path.")


class Headroom(Data):
    """Tool `headroom`. Each list has the segments that fill first, in that order."""

    demand: DemandLabel
    now: list[Room]
    usual: list[Room] = Field(description="With nothing closed.")


class Detours(Data):
    """Tool `where_they_go`."""

    demand: DemandLabel
    rerouted_riders: int
    stranded_riders: int
    overflow: int = Field(description="Riders over capacity that detours add, summed over links.")
    overloaded: list[Overload] = Field(description="Fullest first.")
    gains: list[LinkRiders] = Field(description="The links that gain most riders, largest first.")
    stranded_origins: list[StationRiders]
    stranded_destinations: list[StationRiders]
    paths_checked: int = Field(description="Answers of algo.SPpaths, each checked.")
    added_rider_minutes: int | None = Field(None, description="Of the riders who have a path.")
    headroom_percent: int | None = Field(None, description="See the tool `headroom`.")


class FlowCheck(Data):
    """The certificate of one algo.maxFlow answer."""

    outcome: Literal["certified", "repaired"]
    engine_flow: int = Field(description="What algo.maxFlow said.")
    faults: list[Fault]


class DirectionFlow(Data):
    direction: Direction = Field(description="Each closure's busier way is peak.")
    toward: list[StationId]
    riders: int
    required_flow: int
    max_flow: int
    shortfall: int
    min_cut: list[LinkId] = Field(description="Each is full or closed. Empty with no shortfall.")
    cut_off_stations: list[StationId]
    check: FlowCheck


class Capacity(Data):
    """Tool `what_it_carries`. The totals sum both directions."""

    demand: DemandLabel
    required_flow: int
    max_flow: int
    shortfall: int
    cut_off_stations: list[StationId]
    directions: list[DirectionFlow]
