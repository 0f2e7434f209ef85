"""What tools and procedures give back."""

from typing import Literal

from pydantic import Field

from forkyard.kit import Data
from scenarios.airline.models.requests import Action
from scenarios.airline.models.world import Figures, Late, Rules, Weights, Window
from scenarios.airline.models.writes import Adoption

Invariant = Literal["duty_limit", "minimum_turn", "tail_continuity", "final_status"]


class Disrupted(Data):
    disruption: Window
    flights_changed: int


class Lifted(Data):
    lifted: int
    flights_changed: int


class Settings(Data):
    rules: Rules
    weights: Weights


class Noted(Data):
    id: int


class Hop(Late):
    origin: str
    destination: str
    departs: int
    tail: str | None
    crew: str | None


class Chain(Data):
    flight: str
    delay: int
    hops: list[Hop] = Field(description="From the first cause to the flight. Empty if on time.")
    disruptions: list[Window]


class Reached(Data):
    flight: str
    hops: int
    delay: int


class Blast(Data):
    flights: list[Reached]
    primary_flights: int = Field(description="Those where the delay starts.")
    knock_on_flights: int
    primary_minutes: int
    knock_on_minutes: int
    aircraft: int
    crews: int
    airports: int
    passengers: int
    most_hops: int
    day: Figures = Field(description="For the whole airline.")
    disruptions: list[Window] = Field([], description="All that are in force.")


class HandOff(Data):
    inbound: str
    outbound: str
    airport: str
    via: Literal["aircraft", "crew", "both"]
    slack: int
    flights: int
    minutes: int = Field(description="Of knock-on delay that passes through it.")


class Fragility(Data):
    minutes: int
    hand_offs: list[HandOff]


class Fault(Data):
    subject: str
    of: str
    found: int | str
    wanted: int | str
    text: str


class Checked(Data):
    invariant: Invariant
    title: str
    faults: list[Fault] = Field(description="The query's rows. It passes if there are none.")
    excused: int = Field(0, description="Other rows, no worse than in the day as published.")


class Checks(Data):
    passed: bool
    checks: list[Checked]
    known: list[Checked] = Field(description="The faults that were excused.")


class Idea(Data):
    label: str
    actions: list[Action]


class Ideas(Data):
    plans: list[Idea]
    candidates: int = Field(description="The moves that the search chose among.")
    weights: Weights


class Trial(Data):
    verified: bool
    checks: list[Checked]
    before: Figures
    after: Figures
    adoption: Adoption = Field(description="What an approval would write.")


class Plan(Data):
    decision_id: str | None = Field(description="Null for a refused plan.")
    step: int
    label: str
    title: str
    actions: list[Action]
    verified: bool
    checks: list[Checked]
    after: Figures
    own: bool


class Containment(Data):
    summary: str
    disruptions: list[Window] = Field([], description="All that were in force.")
    before: Figures
    weights: Weights
    plans: list[Plan] = Field(description="The verified ones by cost, then the refused.")
    decision_id: str | None = Field(description="Of the best plan; null if all were refused.")
    sources: dict[str, int] = Field(description="The step that gave each figure.")
