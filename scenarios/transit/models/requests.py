"""What the transit tools and procedures take."""

from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from forkyard.kit import Arguments, Text, among, with_example

STATIONS = among("stations")

MAX_ROUTES = 40
MAX_LEGS = 10
MAX_STOPS = 60
MAX_ADDED_TRAINS = 60
MAX_ADDITIONS = 5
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
        exclude_if=not_,
        description="On a ring, a station on the side that is meant.",
        json_schema_extra=STATIONS,
    )


RankBy = Literal["benefit", "gain_per_bus", "score"]


class Disruption(Stretch):
    """A stretch with no service, or with less."""

    service: int = Field(
        0,
        ge=0,
        lt=FULL_SERVICE,
        exclude_if=not_,
        description="The percentage of its trains that still run.",
    )


class Ranked(Arguments):
    rank_by: RankBy = Field(
        "benefit",
        exclude_if=lambda measure: measure == "benefit",
        description="The worth of the time saved less the cost, the gain per bus, or the score.",
    )


class Incident(Ranked, Disruption):
    """One stretch, and any others that fail at the same time."""

    also: list[Disruption] = Field([], max_length=MAX_STRETCHES - 1, exclude_if=not_)


class Reopening(Arguments):
    closure: int | None = Field(None, ge=1, le=2**31, description="Its id. By default, all.")


class LegRequest(Arguments):
    """A shuttle that runs both ways between two stations."""

    from_: StationName = Field(alias="from")
    to: Text = Field(json_schema_extra=STATIONS)
    buses: int = Field(ge=1, le=MAX_BUSES, description="Departures an hour each way.")
    stops: list[Text] = Field(
        [], max_length=MAX_STOPS, exclude_if=not_, description="Stations on the way, in order."
    )


class TrainsRequest(Arguments):
    route: Text
    trains: int = Field(ge=1, le=MAX_ADDED_TRAINS, description="More an hour, each way.")


class LinkRequest(Arguments):
    """A new line that runs both ways between two stations, open to everyone."""

    from_: StationName = Field(alias="from")
    to: Text = Field(json_schema_extra=STATIONS)
    trains: int = Field(12, ge=1, le=MAX_ADDED_TRAINS, description="An hour, each way.")
    minutes: int | None = Field(None, ge=1, le=600, description="By default, from its length.")


class Improvement(Arguments):
    """More trains, or new links. Any rider may change path for them."""

    trains: list[TrainsRequest] = Field([], max_length=MAX_ADDITIONS, exclude_if=not_)
    new_links: list[LinkRequest] = Field([], max_length=MAX_ADDITIONS, exclude_if=not_)


class PlanRequest(Improvement):
    """A plan to test. An empty one only steers riders."""

    legs: list[LegRequest] = Field(default=[], max_length=MAX_LEGS)


class Review(Ranked, PlanRequest):
    """What is closed already, and perhaps a plan of the visitor's own to test."""


class Search(Arguments):
    every: bool = Field(
        False,
        exclude_if=not_,
        description="List every single bridge, sized, in place of the shortlist.",
    )


class AtStation(Arguments):
    model_config = with_example(station="Bedford Av")

    station: StationName
