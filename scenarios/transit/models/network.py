"""The network, and what is closed or added on it."""

from operator import not_
from typing import Literal

from pydantic import Field

from forkyard.kit import Data, Text
from scenarios.transit.models.assumptions import Assumed
from scenarios.transit.models.requests import FULL_SERVICE, MAX_ADDED_TRAINS, Stretch
from scenarios.transit.schema.dataset import DemandLabel

StationId = str
RouteId = str
LinkId = int
Direction = Literal["peak", "reverse"]
LinkKind = Literal["segment", "walk", "bus", "link"]


class Station(Data):
    id: StationId
    name: str
    lat: float
    lon: float
    routes: list[RouteId]


class Route(Data):
    id: RouteId
    label: str = Field(description="What the route's sign shows, such as S for GS.")
    name: str
    color: str = Field(description="#RRGGBB")
    text_color: str
    patterns: list[list[StationId]] = Field(
        description="Stations in running order, longest first. Any two in one list make a stretch."
    )


class Segment(Data):
    """One direction of one route between two consecutive stops."""

    id: LinkId
    route: RouteId
    from_: StationId = Field(alias="from")
    to: StationId
    trains: int
    capacity: int
    load: int = Field(description="Riders with nothing closed.")
    closed: bool
    service: int = Field(FULL_SERVICE, description="The percentage of its trains that run.")


class Departures(Data):
    """Tool `departures`."""

    station: StationId
    segments: list[Segment]


class Walk(Data):
    id: LinkId
    from_: StationId = Field(alias="from")
    to: StationId


class Closure(Data):
    routes: list[RouteId]
    from_: StationId = Field(alias="from")
    to: StationId
    segments: list[LinkId]
    id: int | None = Field(None, description="For `reopen`. Null if it changed nothing.")
    service: int = Field(0, description="The percentage of its trains that still run.")


class Leg(Data):
    from_: StationId = Field(alias="from")
    to: StationId
    buses: int = Field(description="Departures an hour each way.")
    meters: int
    seconds: int = Field(description="Time on the bus.")
    stops: list[StationId] = Field([], exclude_if=not_, description="Those on the way, in order.")

    @property
    def stations(self) -> list[StationId]:
        return [self.from_, *self.stops, self.to]


class ExtraTrains(Data):
    route: Text
    trains: int = Field(ge=1, le=10 * MAX_ADDED_TRAINS, description="More an hour, each way.")


class NewLink(Data):
    from_: StationId = Field(alias="from")
    to: StationId
    trains: int = Field(description="Departures an hour each way.")
    meters: int
    seconds: int


class Steering(Data):
    """What riders are told."""

    alert_stations: list[StationId] = Field(description="Where displaced riders board.")
    avoid: list[LinkId] = Field(description="Segments that their detours would overload.")
    prefer: list[LinkId] = Field(description="Segments with room that run beside those.")


class Preset(Data):
    title: str
    arguments: Stretch


class Network(Data):
    """Tool `network`: the picture."""

    title: str
    credit: str
    period: str
    demand: DemandLabel
    riders: int
    stations: list[Station]
    routes: list[Route]
    segments: list[Segment]
    walks: list[Walk]
    closures: list[Closure]
    shuttles: list[Leg] = Field(description="Approved shuttles.")
    steering: Steering | None = Field(description="From the latest approved plan.")
    presets: list[Preset]
    max_bridge_meters: int = Field(2000, description="Between a shuttle's stops, off a closure.")
    extra_trains: list[ExtraTrains] = Field([], description="Approved, by route.")
    new_links: list[NewLink] = Field([], description="Approved.")
    vehicles: int = Field(0, description="Those that all the approved plans need.")
    cost: int = Field(0, description="Of running them for an hour.")
    assumed: Assumed | None = None
    hour_share: float | None = Field(None, description="Set where demand is scaled from a day's.")


class Closed(Data):
    """Tool `close_stretch`."""

    closure: Closure
    newly_closed: int = Field(description="0 when the stretch was closed already.")
    closed_segments: list[LinkId] = Field(description="Every closed or reduced one in the sandbox.")


class Reopened(Data):
    """Tool `reopen`."""

    reopened: list[Closure]
    closures: list[Closure] = Field(description="Those that remain.")
