"""What the tools answer about a closure's impact and its remedies, and the result of a run."""

from typing import Literal

from pydantic import Field

from forkyard.kit import Data
from scenarios.transit.models.network import (
    Closure,
    Direction,
    Leg,
    LinkId,
    LinkKind,
    RouteId,
    StationId,
    Steering,
)
from scenarios.transit.models.requests import MAX_BUSES, PlanRequest, RankBy
from scenarios.transit.schema.dataset import DemandLabel

Fault = Literal["capacity", "conservation", "value", "augmenting_path"]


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


class Weights(Data):
    """Points for each unit of a plan's effect. The last two are subtracted."""

    stranded_served: int
    flow_gained: int
    overflow_added: int
    bus: int


class ShuttleOptions(Data):
    """Tool `find_shuttles`. Each plan can be sent to `try_plan` as it is."""

    copes: bool = Field(description="Nobody is stranded and the max flow has no shortfall.")
    buses: int = Field(description="Of the shuttles approved so far.")
    bridges_considered: int
    plans: list[PlanRequest]
    weights: Weights
    bridge_percent: int = Field(100, description="Of its planned riders that a shuttle carries.")


class Figures(Data):
    stranded_riders: int
    max_flow: int
    shortfall: int
    overflow: int
    buses: int = Field(description="All shuttles in the sandbox, approved ones included.")


class BusLink(Data):
    """One direction of a leg, as it is written to the graph."""

    id: LinkId = Field(ge=0, lt=2**31)
    start: StationId
    end: StationId
    buses: int = Field(ge=1, le=MAX_BUSES)
    meters: int = Field(ge=0, lt=2**20)
    seconds: int = Field(ge=1, lt=2**16)
    capacity: int = Field(ge=1, lt=2**20)
    weight: int = Field(ge=1, lt=2**50, description="algo.SPpaths doesn't detect a negative one.")


class Trial(Data):
    """What-if tool `try_plan`: the state of a fork that has the plan."""

    demand: DemandLabel
    title: str
    legs: list[Leg]
    links: list[BusLink]
    steering: Steering
    after: Figures
    overloaded: list[Overload]
    cut_off_stations: list[StationId]
    checks: list[FlowCheck]


class Plan(Data):
    decision_id: str
    step: int = Field(description="The `try_plan` step that tested it.")
    rank: int = Field(description="1 is best.")
    score: int
    kind: Literal["shuttle", "steering"]
    title: str
    legs: list[Leg]
    buses: int = Field(description="Departures an hour each way that this plan adds.")
    steering: Steering
    before: Figures
    after: Figures
    gain: int | None = Field(None, description="Stranded riders served, plus max flow gained.")
    gain_per_bus: float | None = None
    drawn: bool = Field(False, description="The visitor's own.")
    warning: str = Field("", description="Set where it raises overflow.")


class ClosureResult(Data):
    """The result of a run. Figures cover every closure in the sandbox."""

    summary: str
    demand: DemandLabel
    closure: Closure
    closures: list[Closure] = Field([], description="All that were in force.")
    closed_segments: int
    displaced_riders: int
    boarding_at_closed: int
    stranded_riders: int
    overflow: int
    required_flow: int
    max_flow: int
    shortfall: int
    cut_off_stations: list[StationId]
    added_rider_minutes: int | None = Field(None, title="Added rider-minutes")
    headroom_percent: int | None = Field(None, title="Headroom, in percent")
    copes: bool
    rank_by: RankBy = "score"
    weights: Weights
    plans: list[Plan] = Field(description="Best first.")
    decision_id: str = Field(description="The best plan's.")
    sources: dict[str, int] = Field(description="The step that produced each figure, by its name.")
