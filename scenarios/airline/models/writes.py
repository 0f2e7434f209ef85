"""The parameters of writes."""

from typing import Literal

from pydantic import Field

from forkyard.kit import Arguments, Text
from scenarios.airline.models.requests import MAX_ACTIONS, Action, Points
from scenarios.airline.models.world import MAX_FLIGHTS, Flight, Kind, Late, Minutes, Name

Setting = Literal[
    "duty_limit",
    "max_delay",
    "delay_minute",
    "missed_connection",
    "cancellation",
    "spare",
    "swap",
    "reserve",
    "ferry",
]


class DelayParameters(Arguments):
    version: int
    late: list[Late] = Field([], max_length=MAX_FLIGHTS, description="Only what changes.")


class DisruptParameters(DelayParameters):
    kind: Kind
    target: Name
    starts: Minutes
    ends: Minutes


class LiftParameters(DelayParameters):
    disruption: int | None


class RuleParameters(Arguments):
    values: dict[Setting, Points]


class Link(Arguments):
    flight: Name
    follows: Name | None


class Adoption(DelayParameters):
    title: Text
    actions: list[Action] = Field(max_length=MAX_ACTIONS)
    ferries: list[Flight] = Field(max_length=MAX_ACTIONS)
    assigned: list[Flight] = Field(max_length=MAX_FLIGHTS)
    aircraft_links: list[Link] = Field(max_length=MAX_FLIGHTS)
    crew_links: list[Link] = Field(max_length=MAX_FLIGHTS)
    minutes_saved: int = 0
