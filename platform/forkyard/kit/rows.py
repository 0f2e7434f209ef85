"""The result of a query that someone wrote."""

from typing import Any, Literal

from pydantic import Field

from forkyard.isolated.queries import Outcome
from forkyard.kit.answers import Query
from forkyard.kit.models import Data
from forkyard.kit.wording import counted


class PlanOperator(Data):
    depth: int = Field(description="It feeds the nearest operator above it that is less deep.")
    name: str
    detail: str
    rows: int | None = Field(description="What it produced, under PROFILE.")
    ms: float | None


class Rows(Data):
    columns: list[str]
    rows: list[list[Any]] = Field(
        description="A value for each column. A node is {$type: 'node', id, labels, properties}, "
        "a relationship {$type: 'relationship', id, type, start, end, properties}, and a path "
        "{$type: 'path', nodes, relationships}."
    )
    cut: bool = Field(False, description="The query has more rows than these.")
    cut_by: Literal["rows", "size"] | None = Field(None, description="The limit that cut them.")
    plan: list[PlanOperator] | None = Field(None, description="After EXPLAIN or PROFILE.")

    @classmethod
    def of(cls, outcome: Outcome) -> "Rows":
        return cls(
            columns=outcome.columns,
            rows=outcome.rows,
            cut=outcome.cut_by is not None,
            cut_by=outcome.cut_by,
            plan=outcome.plan and [PlanOperator(**each._asdict()) for each in outcome.plan],
        )

    @property
    def summary(self) -> str:
        count = counted(len(self.rows), "row")
        if self.plan:
            return f"A plan of {counted(len(self.plan), 'operator')}."
        if self.cut:
            why = " for their size" if self.cut_by == "size" else ""
            return f"The first {count}. The rest were cut{why}."
        return f"{count}." if self.rows else "No rows."


def evidence_of(outcome: Outcome, statement: str, graph: str, cypher: str) -> Query:
    return Query(
        statement=statement,
        graph=graph,
        cypher=cypher.strip(),
        parameters={},
        rows=len(outcome.rows),
        engine_ms=round(outcome.total_ms if outcome.engine_ms is None else outcome.engine_ms, 2),
        total_ms=round(outcome.total_ms, 2),
    )
