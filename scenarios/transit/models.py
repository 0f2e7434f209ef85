"""What each transit tool takes and gives, and the result of a run.

Riders, capacities and buses are whole numbers an hour. A link is a segment, a walk or one
direction of a shuttle leg; all links share one series of integer ids.
"""

from typing import Literal

from pydantic import Field

from forkyard.kit import Arguments, Data, Text

MAX_ROUTES = 40
MAX_LEGS = 2
MAX_BUSES = 120

StationId = str
RouteId = str
LinkId = int
DemandLabel = Literal["modelled", "fitted", "measured"]
Direction = Literal["peak", "reverse"]
LinkKind = Literal["segment", "walk", "bus"]
Fault = Literal["capacity", "conservation", "value", "augmenting_path"]


class Stretch(Arguments):
    """A stretch of one or more routes, closed in both directions."""

    routes: list[Text] = Field(min_length=1, max_length=MAX_ROUTES, description="Such as L or 4.")
    from_: Text = Field(alias="from", description="A station's id, a GTFS stop id or a name.")
    to: Text = Field(description="The station at the other end.")


class LegRequest(Arguments):
    """A shuttle that runs both ways between two stations."""

    from_: Text = Field(alias="from", description="A station's id, a GTFS stop id or a name.")
    to: Text
    buses: int = Field(ge=1, le=MAX_BUSES, description="Departures an hour each way.")


class PlanRequest(Arguments):
    """A plan to test. With no legs it only steers riders."""

    legs: list[LegRequest] = Field(default=[], max_length=MAX_LEGS)


class Station(Data):
    id: StationId
    name: str
    lat: float
    lon: float
    routes: list[RouteId]


class Route(Data):
    id: RouteId
    label: str = Field(description="What the route's sign shows, such as S for GS.")
    name: str
    color: str = Field(description="#RRGGBB")
    text_color: str
    patterns: list[list[StationId]] = Field(
        description="Stations in running order, longest first. Any two in one list make a stretch."
    )


class Segment(Data):
    """One direction of one route between two consecutive stops."""

    id: LinkId
    route: RouteId
    from_: StationId = Field(alias="from")
    to: StationId
    trains: int
    capacity: int
    load: int = Field(description="Riders with nothing closed.")
    closed: bool


class AtStation(Arguments):
    model_config = {"json_schema_extra": {"examples": [{"station": "Bedford Av"}]}}

    station: Text = Field(description="A station's id, a GTFS stop id or a name.")


class Departures(Data):
    """Tool `departures`."""

    station: StationId
    segments: list[Segment]


class Walk(Data):
    id: LinkId
    from_: StationId = Field(alias="from")
    to: StationId


class Closure(Data):
    routes: list[RouteId]
    from_: StationId = Field(alias="from")
    to: StationId
    segments: list[LinkId]


class Leg(Data):
    from_: StationId = Field(alias="from")
    to: StationId
    buses: int = Field(description="Departures an hour each way.")
    meters: int
    seconds: int = Field(description="Time on the bus.")


class Steering(Data):
    """What riders are told."""

    alert_stations: list[StationId] = Field(description="Where displaced riders board.")
    avoid: list[LinkId] = Field(description="Segments that their detours would overload.")
    prefer: list[LinkId] = Field(description="Segments with room that run beside those.")


class Preset(Data):
    title: str
    arguments: Stretch


class Network(Data):
    """Tool `network`: the picture."""

    title: str
    credit: str
    period: str
    demand: DemandLabel
    riders: int
    stations: list[Station]
    routes: list[Route]
    segments: list[Segment]
    walks: list[Walk]
    closures: list[Closure]
    shuttles: list[Leg] = Field(description="Approved shuttles.")
    steering: Steering | None = Field(description="From the latest approved plan.")
    presets: list[Preset]


class Closed(Data):
    """Tool `close_stretch`."""

    closure: Closure
    newly_closed: int = Field(description="0 when the stretch was closed already.")
    closed_segments: list[LinkId] = Field(description="Every closed segment in the sandbox.")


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


class Overload(Data):
    """A link over capacity that carries more riders than it does with nothing closed."""

    link: LinkId
    kind: LinkKind
    from_: StationId = Field(alias="from")
    to: StationId
    baseline: int
    load: int
    capacity: int


class LinkRiders(Data):
    link: LinkId
    riders: int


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


class ClosureResult(Data):
    """The result of procedure `closure`. Figures cover every closure in the sandbox."""

    summary: str
    demand: DemandLabel
    closure: Closure
    closed_segments: int
    displaced_riders: int
    boarding_at_closed: int
    stranded_riders: int
    overflow: int
    required_flow: int
    max_flow: int
    shortfall: int
    cut_off_stations: list[StationId]
    copes: bool
    weights: Weights
    plans: list[Plan] = Field(description="Best first.")
    decision_id: str = Field(description="The best plan's.")
    sources: dict[str, int] = Field(description="The step that produced each figure, by its name.")
