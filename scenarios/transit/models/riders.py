"""Memory, trips and the rider desk."""

from typing import Literal

from pydantic import AwareDatetime, Field

from forkyard.kit import Arguments, Data, Finding, Sentence, Text, with_example
from scenarios.transit.models.network import LinkId, LinkKind, RouteId, StationId
from scenarios.transit.models.requests import STATIONS, StationName


class Report(Arguments):
    author: Text = Field("A visitor", title="Reported by")
    valid_from: AwareDatetime | None = Field(None, title="From", description="By default, now.")
    valid_to: AwareDatetime | None = Field(
        None, title="Until", description="By default, until superseded."
    )


class _Bridge(Arguments):
    model_config = with_example(route="L", carried_percent=90)

    route: Text = Field(description="The route that the buses stood in for.")
    carried_percent: int = Field(
        ge=10, le=200, title="Percent of plan carried", description="Of its planned riders."
    )


class _Elevator(Arguments):
    model_config = with_example(station="Myrtle-Wyckoff Avs", route="L", working=True)

    station: StationName
    route: Text | None = Field(None, description="Whose platform it serves. By default, all.")
    working: bool


class _Note(Arguments):
    model_config = with_example(station="Bedford Av", text="Narrow stairs.")

    station: StationName
    text: Sentence
    topic: Text | None = Field(None, description="It supersedes the station's note on this topic.")


# In this order of bases, a form asks what happened before it asks who says so.
class BridgeReport(Report, _Bridge):
    pass


class ElevatorReport(Report, _Elevator):
    pass


class NoteReport(Report, _Note):
    pass


class Findings(Data):
    """The tools that remember and recall."""

    findings: list[Finding]


class TripRequest(Arguments):
    model_config = with_example(**{"from": "Myrtle-Wyckoff Avs", "to": "L02", "step_free": True})

    from_: StationName = Field(alias="from")
    to: Text = Field(json_schema_extra=STATIONS)
    step_free: bool = Field(False, description="Board, change and leave only where it is known.")


class Ride(Data):
    """A stage of a trip: on one train, on a shuttle, or on foot."""

    kind: LinkKind
    route: RouteId | None
    from_: StationId = Field(alias="from")
    to: StationId
    links: list[LinkId]


class Itinerary(Data):
    rides: list[Ride]
    minutes: int
    text: str


class Trip(Data):
    """Tool `plan_trip`."""

    from_: StationId = Field(alias="from")
    to: StationId
    step_free: bool
    itinerary: Itinerary | None = Field(description="Null where there is no way.")
    access: str = Field(description="What is known about step-free stations.")


class Advisory(Data):
    rider: str = Field(description="An example rider, not a person.")
    from_: StationId = Field(alias="from")
    to: StationId
    step_free: bool
    usual: Itinerary
    itinerary: Itinerary | None = Field(description="Null where there is no way.")
    steered: bool = Field(description="A faster way was passed over, for being crowded.")
    text: str


class RiderDesk(Data):
    """Tool `rider_desk`."""

    state: Literal["idle", "waiting", "handed_off"] = Field(
        description="Nothing is closed; no plan is approved; or the desk is at work."
    )
    example_riders: int
    advisories: list[Advisory]
    access: str = Field(description="What is known about step-free stations.")
