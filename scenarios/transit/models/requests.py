"""What the transit tools and procedures take."""

from typing import Annotated, Literal

from pydantic import Field

from forkyard.kit import Arguments, Text, among, with_example

STATIONS = among("stations")

MAX_ROUTES = 40
MAX_LEGS = 2
MAX_BUSES = 120
MAX_STRETCHES = 10
FULL_SERVICE = 100

StationName = Annotated[
    Text, Field(description="A station's id, a GTFS stop id or a name.", json_schema_extra=STATIONS)
]


class Stretch(Arguments):
    """A stretch of one or more routes, closed in both directions."""

    routes: list[Text] = Field(min_length=1, max_length=MAX_ROUTES, description="Such as L or 4.")
    from_: StationName = Field(alias="from")
    to: Text = Field(description="The station at the other end.", json_schema_extra=STATIONS)
    via: Text | None = Field(
        None,
        exclude_if=lambda via: not via,
        description="On a ring, a station on the side that is meant.",
        json_schema_extra=STATIONS,
    )


RankBy = Literal["gain_per_bus", "score"]


class Disruption(Stretch):
    """A stretch with no service, or with less."""

    service: int = Field(
        0,
        ge=0,
        lt=FULL_SERVICE,
        exclude_if=lambda percent: not percent,
        description="The percentage of its trains that still run.",
    )


class Ranked(Arguments):
    rank_by: RankBy = Field(
        "gain_per_bus",
        exclude_if=lambda measure: measure == "gain_per_bus",
        description="Stranded riders served plus max flow gained, for each bus; or the score.",
    )


class Incident(Ranked, Disruption):
    """One stretch, and any others that fail at the same time."""

    also: list[Disruption] = Field(
        [], max_length=MAX_STRETCHES - 1, exclude_if=lambda others: not others
    )


class Reopening(Arguments):
    closure: int | None = Field(None, ge=1, le=2**31, description="Its id. By default, all.")


class LegRequest(Arguments):
    """A shuttle that runs both ways between two stations."""

    from_: StationName = Field(alias="from")
    to: Text = Field(json_schema_extra=STATIONS)
    buses: int = Field(ge=1, le=MAX_BUSES, description="Departures an hour each way.")


class PlanRequest(Arguments):
    """A plan to test. With no legs it only steers riders."""

    legs: list[LegRequest] = Field(default=[], max_length=MAX_LEGS)


class Review(Ranked, PlanRequest):
    """What is closed already, and perhaps a shuttle of the visitor's own to test."""


class Search(Arguments):
    every: bool = Field(
        False,
        exclude_if=lambda every: not every,
        description="List every single bridge, sized, in place of the shortlist.",
    )


class AtStation(Arguments):
    model_config = with_example(station="Bedford Av")

    station: StationName
