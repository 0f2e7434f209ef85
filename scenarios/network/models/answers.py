"""What tools and procedures give."""

from typing import Any, Literal

from pydantic import Field

from forkyard.kit import Data
from forkyard.kit.maxflow import FlowCheck
from scenarios.network.models.requests import Element, Measure, Repair
from scenarios.network.models.writes import Addition
from scenarios.network.schema.dataset import Positions

MAX_LISTED = 5000


class Lit(Data):
    """The keys of what a picture should light up."""

    nodes: list[int] = []
    edges: list[int] = []


class DrawnNode(Data):
    key: int = Field(description="It stays the same whatever a query does to the node.")
    id: str
    name: str
    labels: list[str]
    properties: dict[str, Any]


class DrawnEdge(Data):
    key: int
    start: int
    end: int
    type: str
    properties: dict[str, Any]


class Picture(Data):
    directed: bool
    positions: Positions
    modelled_demand: bool
    node_count: int = Field(
        description="Of the whole graph. Of a large one, only a part is listed."
    )
    edge_count: int
    nodes: list[DrawnNode]
    edges: list[DrawnEdge]


class NodeDetails(DrawnNode):
    edges: int = Field(description="How many it has, failed ones included.")


class Done(Data):
    changed: int = Field(description="The nodes or edges that were not that way already.")
    lit: Lit


class Path(Data):
    cost: float | None = Field(description="Null if there is no path.")
    nodes: list[str]
    check: Literal["certified", "repaired"] = Field(
        description="Whether algo.SPpaths gave a path of the least cost, by a second search."
    )
    lit: Lit


class CutEdge(Data):
    start: str = Field(alias="from")
    end: str = Field(alias="to")
    capacity: float


class Flow(Data):
    max_flow: float
    min_cut: list[CutEdge] = Field(
        description="The cut nearest the source. It adds up to the flow."
    )
    check: FlowCheck = Field(description="Its flow is in whole multiples of `unit`.")
    unit: float
    lit: Lit


class CutOff(Data):
    cut_off: int = Field(description="Working nodes with no link to the largest part.")
    parts: int
    failed_nodes: int
    failed_edges: int
    nodes: list[str]
    check: Literal["certified", "repaired"]
    lit: Lit


class Harm(Data):
    unserved: float = Field(description="Demand with no path.")
    extra_cost: float = Field(
        description="Demand times the rise in its least cost, against the dataset as imported."
    )


class HitPair(Data):
    start: str = Field(alias="from")
    end: str = Field(alias="to")
    amount: float
    cost_before: float | None
    cost: float | None


class Served(Harm):
    demand: float
    served: float
    detoured: float = Field(description="Demand whose least cost has risen.")
    modelled: bool
    largest: HitPair | None = Field(
        description="The pair with the most demand, of those served at first."
    )
    worst: list[HitPair]
    lit: Lit


class WeakPoints(Data):
    bridge_count: int
    articulation_point_count: int
    bridges: list[tuple[str, str]]
    articulation_points: list[str]
    lit: Lit


class Score(Data):
    node: str
    score: float


class Centrality(Data):
    measure: Measure
    estimated: bool = Field(description="From a sample of sources, since the graph is large.")
    ranking: list[Score]
    lit: Lit


class Suspect(Harm):
    nodes: list[str] = Field(description="A node, or the ends of a link.")
    keys: list[int]
    title: str


class Critical(Data):
    element: Element
    tested: int
    of: int = Field(description="If fewer were tested, they are those that carry the most demand.")
    ranking: list[Suspect] = Field(
        description="Worst first, each with the harm once it has failed."
    )
    lit: Lit


class Ideas(Data):
    repairs: list[Repair]
    considered: int


class Trial(Harm):
    cut_off: int
    addition: Addition


class Plan(Trial):
    decision_id: str
    step: int
    own: bool


class Outcome(Harm):
    summary: str
    failed: list[str] = Field(description="What this run failed: a node, or the ends of a link.")
    cut_off: int
    served: float
    plans: list[Plan] = Field(description="Best first.")
    decision_id: str | None
    sources: dict[str, int]
