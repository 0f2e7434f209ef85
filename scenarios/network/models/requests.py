"""What tools and procedures take."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from forkyard.kit import Arguments, Preset, Text, among, with_example
from scenarios.network.schema.dataset import MAX_VALUE

Element = Literal["link", "node"]
Measure = Literal["degree", "pagerank", "betweenness"]
Amount = Annotated[float, Field(ge=0, le=MAX_VALUE)]


def _as_text(name: Any) -> Any:
    return str(name) if type(name) is int else name


NodeName = Annotated[Text, BeforeValidator(_as_text), Field(json_schema_extra=among("nodes"))]


class WhichNode(Arguments):
    model_config = with_example(node="Zwolle")

    node: NodeName


class Around(Arguments):
    around: NodeName | None = Field(None, description="Of a large graph, draw the part near this.")


class Pair(Arguments):
    model_config = with_example(**{"from": "Groningen", "to": "Maastricht"})

    start: NodeName = Field(alias="from", title="From")
    end: NodeName = Field(alias="to", title="To")


class WhichEdges(Pair):
    model_config = with_example(**{"from": "Venlo", "to": "Heerlen"})

    both_ways: bool = Field(True, description="In a directed graph, also the edges that run back.")
    key: int | None = Field(None, ge=0, description="Only this one of several parallel edges.")


class NewCapacity(WhichEdges):
    model_config = with_example(**{"from": "Venlo", "to": "Heerlen", "capacity": 800})

    capacity: Amount


class NewEdge(Pair):
    model_config = with_example(**{"from": "Venlo", "to": "Eindhoven", "cost": 49, "capacity": 100})

    cost: Amount = 1
    capacity: Amount = 1
    both_ways: bool = Field(False, description="In a directed graph, also add one that runs back.")
    name: Text | None = None


class Ranked(Arguments):
    measure: Measure = "pagerank"
    most: int = Field(10, ge=1, le=1000, description="How many nodes to list.")


class WhichElement(Arguments):
    element: Element = Field("link", description="A link is all the edges between two nodes.")


class Incident(WhichElement):
    """With no names, the most critical element fails."""

    node: NodeName | None = None
    start: NodeName | None = Field(None, alias="from", title="From")
    end: NodeName | None = Field(None, alias="to", title="To")

    @model_validator(mode="after")
    def _one_element(self) -> Self:
        if (self.start is None) != (self.end is None) or (self.node and self.start):
            raise ValueError("name a node, or both ends of a link, or nothing")
        return self


class Repair(Arguments):
    edges: list[NewEdge] = Field(min_length=1, max_length=10)


class Review(Arguments):
    edges: list[NewEdge] = Field([], max_length=10, description="A repair of your own to test.")


class OwnCypher(Arguments):
    model_config = with_example(cypher="MATCH (n) WITH n LIMIT 1 SET n.visited = true RETURN n")

    cypher: str = Field(description="One query, which may create, change and delete.")


PRESETS = [
    Preset(
        "critical-link",
        "Fail the most critical link",
        {"element": "link"},
        "The one whose loss strands the most demand, or else adds the most to its cost.",
    ),
    Preset(
        "critical-node",
        "Fail the most critical node",
        {"element": "node"},
        "Its own demand is lost, and all that passed through it must go round.",
    ),
]
