"""The options of an import."""

from typing import Any, Literal

from pydantic import Field

from forkyard.kit import Arguments, Text

NO_COLUMN = "none"


def _column(what: str) -> Any:
    description = f"The column of {what}. By default, one with a usual name."
    return Field(None, description=description, json_schema_extra={"x-column": True})


class Options(Arguments):
    directed: bool = Field(False, description="Each edge runs one way, from source to target.")
    source: Text | None = _column("each edge's source")
    target: Text | None = _column("each edge's target")
    cost: Text | None = _column("costs, or none")
    capacity: Text | None = _column("capacities, or none")
    type: Text | None = _column("relationship types, or none")
    id: Text | None = _column("the nodes' ids")
    labels: Text | None = _column("the nodes' labels, or none")
    x: Text | None = _column("longitudes or x, or none")
    y: Text | None = _column("latitudes or y, or none")
    origin: Text | None = _column("the demand's origins")
    destination: Text | None = _column("the demand's destinations")
    amount: Text | None = _column("the amounts of demand, or none")
    positions: Literal["auto", "geographic", "planar", "layout"] = Field(
        "auto", description="Whether x and y are degrees, or are to be replaced by a layout."
    )
    title: Text | None = Field(None, description="By default, Imported network.")
    credit: Text | None = Field(None, description="Whose data it is.")
