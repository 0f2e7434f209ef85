"""Remedies, their tests, and the result of a run."""

from typing import Literal

from pydantic import Field

from forkyard.kit import Data
from scenarios.transit.models.impact import FlowCheck, Overload
from scenarios.transit.models.network import Closure, Leg, Steering
from scenarios.transit.models.requests import PlanRequest, RankBy
from scenarios.transit.models.terms import MAX_BUSES, DemandLabel, LinkId, StationId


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
