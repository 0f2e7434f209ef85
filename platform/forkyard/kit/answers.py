"""What a tool gives back: a shape, one line, data, and the evidence."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any, Generic, Literal, TypeVar

from pydantic import Field

from forkyard.graph.statement import Result, Statement
from forkyard.kit.models import Data, dump

D = TypeVar("D")

Shape = Literal["answered", "from_memory", "not_in_graph", "unknown_name"]


class Query(Data):
    """One statement, exactly as it ran."""

    statement: str
    graph: str = Field(
        description="sandbox, past, fork, scratch, template, lessons, a shared graph's name, "
        "or journal for a step that was reused from a classmate's run."
    )
    cypher: str
    parameters: dict[str, Any]
    rows: int
    engine_ms: float
    total_ms: float
    earlier: bool = Field(
        False,
        description="It ran before this call, on data that is still the same, and not again.",
    )

    @classmethod
    def of(
        cls, statement: Statement, graph: str, parameters: dict[str, Any], result: Result
    ) -> "Query":
        return cls(
            statement=statement.name,
            graph=graph,
            cypher=statement.cypher,
            parameters=parameters,
            rows=len(result.rows),
            engine_ms=round(result.engine_ms, 2),
            total_ms=round(result.total_ms, 2),
        )


class Citation(Data):
    """A finding that an answer leans on."""

    id: str
    text: str
    author: str
    example: bool


class Answer(Data, Generic[D]):
    shape: Shape
    summary: str
    data: D
    cites: list[Citation] = Field([], description="Filled when the shape is from_memory.")
    queries: list[Query] = []
    revision: int = Field(0, description="The sandbox's revision that the answer holds for.")


def answered(summary: str, data: D, leaning_on: Iterable[Citation] = ()) -> Answer[D]:
    """The usual answer, which is from_memory if it leans on findings.

    The platform adds the queries and the revision.
    """
    cites = list({each.id: Citation(**dict(each)) for each in leaning_on}.values())
    return Answer(
        shape="from_memory" if cites else "answered", summary=summary, data=data, cites=cites
    )


class Suggestion(Data):
    value: str = Field(description="Send this in place of the name.")
    label: str


class UnknownNameData(Data):
    name: str
    argument: str
    suggestions: list[Suggestion]


class NoAnswer(Exception):
    """Raised anywhere inside a tool, it becomes that tool's answer, and ends a procedure."""

    def __init__(self, shape: Shape, summary: str, data: dict[str, Any]) -> None:
        super().__init__(summary)
        self.answer: Answer[Any] = Answer(shape=shape, summary=summary, data=data)


class NotInGraph(NoAnswer):
    def __init__(self, summary: str) -> None:
        super().__init__("not_in_graph", summary, {})


class UnknownName(NoAnswer):
    """A name that matches nothing, or several things."""

    def __init__(
        self,
        name: str,
        suggestions: Sequence[Suggestion] = (),
        *,
        argument: str = "",
        summary: str = "",
    ) -> None:
        if not summary:
            labels = " or ".join(suggestion.label for suggestion in suggestions[:3])
            summary = f"No single match for “{name}”." + (labels and f" Did you mean {labels}?")
        data = UnknownNameData(name=name, argument=argument, suggestions=list(suggestions))
        super().__init__("unknown_name", summary, dump(data))


def suggest(name: str, candidates: Iterable[Suggestion], most: int = 5) -> list[Suggestion]:
    """The candidates whose labels are spelt most like `name`."""

    def likeness(candidate: Suggestion) -> float:
        return difflib.SequenceMatcher(None, name.casefold(), candidate.label.casefold()).ratio()

    return sorted(candidates, key=likeness, reverse=True)[:most]
