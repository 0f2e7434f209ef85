"""What the tools answer about a closure's impact and its remedies, and the result of a run."""

from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from forkyard.kit import Data, Text
from forkyard.kit.maxflow import FlowCheck
from scenarios.transit.models.assumptions import Assumed
from scenarios.transit.models.network import (
    Closure,
    Direction,
    ExtraTrains,
    Leg,
    LinkId,
    LinkKind,
    NewLink,
    RouteId,
    StationId,
    Steering,
)
from scenarios.transit.models.requests import (
    MAX_ADDITIONS,
    MAX_BUSES,
    MAX_LEGS,
    MAX_STOPS,
    PlanRequest,
    RankBy,
)
from scenarios.transit.schema.dataset import DemandLabel

MAX_SEGMENTS = 20_000

PlanKind = Literal["shuttle", "steering", "trains", "link"]
Weight = Annotated[int, Field(ge=1, lt=2**50)]
Small = Annotated[int, Field(ge=0, lt=2**16)]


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
    paths_checked: int = Field(description="Of the busiest trips, found again by algo.SPpaths.")
    added_rider_minutes: int | None = Field(None, description="Of the riders who have a path.")
    headroom_percent: int | None = Field(None, description="See the tool `headroom`.")
    lost_rider_minutes: int | None = Field(None, description="Those, and the stranded riders'.")
    stranded_minutes: int | None = Field(None, description="What each stranded rider loses.")
    over_capacity: int | None = Field(None, description="Overflow, with what the baseline has.")
    fullest_percent: int | None = Field(None, description="Of the fullest segment's capacity.")
    hour_share: float | None = Field(None, description="Set where demand is scaled from a day's.")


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

    copes: bool = Field(description="Nobody is stranded, with no shortfall and no overflow.")
    buses: int = Field(description="Of the shuttles approved so far.")
    bridges_considered: int
    plans: list[PlanRequest]
    weights: Weights
    bridge_percent: int = Field(100, description="Of its planned riders that a shuttle carries.")
    assumed: Assumed | None = None


class Improvements(Data):
    """Tool `find_improvements`. Each plan can be sent to `try_plan` as it is."""

    plans: list[PlanRequest]
    buses: int = Field(description="Of the shuttles approved so far.")
    weights: Weights
    assumed: Assumed


class Figures(Data):
    stranded_riders: int
    max_flow: int
    shortfall: int
    overflow: int
    buses: int = Field(description="All shuttles in the sandbox, approved ones included.")
    lost_rider_minutes: int | None = None
    over_capacity: int | None = None
    fullest_percent: int | None = None

    @classmethod
    def of(cls, detours: Detours, capacity: Capacity, buses: int) -> "Figures":
        known = dict(detours) | dict(capacity) | {"buses": buses}
        return cls(**{name: known[name] for name in cls.model_fields})


class BusLink(Data):
    """One direction of a leg, as it is written to the graph."""

    id: LinkId = Field(ge=0, lt=2**31)
    start: StationId
    end: StationId
    buses: int = Field(ge=1, le=MAX_BUSES)
    meters: int = Field(ge=0, lt=2**25)
    seconds: int = Field(ge=1, lt=2**16)
    capacity: int = Field(ge=1, lt=2**20)
    weight: int = Field(ge=1, lt=2**50, description="algo.SPpaths doesn't detect a negative one.")
    line: Text | None = Field(None, exclude_if=not_, description="Set on a leg with stops.")


class BusStop(Data):
    """A platform of a leg with stops, and the weights of boarding and alighting there."""

    station: Text
    line: Text
    board: Weight
    alight: Weight


class TrainChanges(Data):
    added: list[tuple[int, Text, Small]] = Field(max_length=MAX_SEGMENTS)
    """Each segment's id, the station that it leaves, and its trains beyond the timetable's."""
    saved: list[tuple[Text, Text, Small]] = Field(max_length=MAX_SEGMENTS)
    """Each platform's station and route, and the seconds of waiting that those trains save."""


class Service(TrainChanges):
    """What a plan writes to the graph beside its bus links."""

    stops: list[BusStop] = Field(max_length=MAX_LEGS * (MAX_STOPS + 2))
    new_links: list[BusLink] = Field(max_length=2 * MAX_ADDITIONS)
    trains: list[ExtraTrains] = Field(max_length=MAX_ADDITIONS)
    lasting: bool = Field(description="Its trains stay when the last closure ends.")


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
    trains: list[ExtraTrains] = []
    new_links: list[NewLink] = []
    service: Service | None = None
    vehicles: int | None = None
    cost: int | None = Field(None, description="Of running them for an hour.")
    gains: list[LinkRiders] = Field([], description="Set where the plan has trains or links.")
    paths_checked: int = 0


class Plan(Data):
    decision_id: str
    step: int = Field(description="The `try_plan` step that tested it.")
    rank: int = Field(description="1 is best.")
    score: int
    kind: PlanKind = Field(description="One that has any leg is a shuttle.")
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
    trains: list[ExtraTrains] = []
    new_links: list[NewLink] = []
    rider_minutes_saved: int | None = None
    vehicles: int | None = Field(None, description="Those that it needs, from its round trips.")
    cost: int | None = Field(None, description="Of running them for an hour.")
    benefit: int | None = Field(None, description="The worth of the time saved, less the cost.")


class ImprovementResult(Data):
    summary: str
    demand: DemandLabel
    hour_share: float | None
    assumed: Assumed
    plans: list[Plan] = Field(description="Best first.")
    decision_id: str = Field(description="The best plan's.")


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
    lost_rider_minutes: int | None = Field(None, title="Lost rider-minutes")
    hour_share: float | None = Field(None, description="Set where demand is scaled from a day's.")
    assumed: Assumed | None = None
    copes: bool
    rank_by: RankBy = "score"
    weights: Weights
    plans: list[Plan] = Field(description="Best first.")
    decision_id: str = Field(description="The best plan's.")
    sources: dict[str, int] = Field(description="The step that produced each figure, by its name.")
