"""What the console takes and gives."""

from pydantic import Field

from forkyard.kit.answers import Answer
from forkyard.kit.models import Arguments, Data, Text
from forkyard.kit.rows import Rows


class Cypher(Arguments):
    cypher: str = Field(
        description="One read-only query with no LOAD CSV. It may start with EXPLAIN or PROFILE.",
        examples=["MATCH (n) RETURN labels(n) AS labels, count(*) AS nodes"],
    )
    graph: Text = Field("sandbox", description="Or one that the schema lists.")


class RowsAnswer(Answer[Rows]):
    """A query's rows, with the query as evidence."""


class PropertyInfo(Data):
    name: str
    types: list[str] = Field(description="As typeOf() names them.")


class LabelInfo(Data):
    name: str
    count: int
    properties: list[PropertyInfo]


class Ends(Data):
    start: str = Field(description="Labels, joined by colons.")
    end: str
    count: int


class RelationshipInfo(Data):
    name: str
    count: int
    properties: list[PropertyInfo]
    joins: list[Ends]


class ExampleInfo(Data):
    title: str
    cypher: str


class ConsoleLimits(Data):
    seconds: int
    rows: int
    characters: int


class Schema(Data):
    """What a sandbox holds now."""

    revision: int
    labels: list[LabelInfo]
    relationships: list[RelationshipInfo]
    examples: list[ExampleInfo]
    limits: ConsoleLimits
    graphs: list[str] = Field(description="What can be queried: the sandbox, and shared graphs.")
