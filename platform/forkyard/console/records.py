"""What the console takes and gives."""

from typing import Any, Literal

from pydantic import Field

from forkyard.kit.answers import Answer
from forkyard.kit.models import Arguments, Data


class Cypher(Arguments):
    cypher: str = Field(
        description="One read-only query that ends in RETURN, with no procedure and no LOAD CSV.",
        examples=["MATCH (n) RETURN labels(n) AS labels, count(*) AS nodes"],
    )


class Rows(Data):
    columns: list[str]
    rows: list[list[Any]] = Field(
        description="A value for each column. A node is {$type: 'node', id, labels, properties}, "
        "a relationship {$type: 'relationship', id, type, start, end, properties}, and a path "
        "{$type: 'path', nodes, relationships}."
    )
    cut: bool = Field(False, description="The query has more rows than these.")
    cut_by: Literal["rows", "size"] | None = Field(None, description="The limit that cut them.")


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
