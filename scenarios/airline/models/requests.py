"""What callers send."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from forkyard.kit import Arguments, Text, among, with_example
from scenarios.airline.models.world import MAX_DISRUPTIONS, Kind, Name

MAX_ACTIONS = 400

Time = Annotated[str, StringConstraints(pattern=r"^([0-3]?[0-9]|4[0-7]):[0-5][0-9]$")]
Points = Annotated[int, Field(ge=0, le=10_000)]
ActionKind = Literal["cancel", "spare", "swap", "reserve", "ferry"]


class Disruption(Arguments):
    kind: Kind
    target: Name = Field(
        description="A flight's id, an aircraft's tail, or an airport's code.",
        json_schema_extra=among("airports", "aircraft", "flights"),
    )
    start: Time | None = Field(
        None,
        description="HH:MM on the airline's clock. By default, the target's first movement.",
        examples=["06:00"],
    )
    minutes: int = Field(ge=1, le=1440, description="How long nothing may leave or land.")


class Incident(Disruption):
    also: list[Disruption] = Field([], max_length=MAX_DISRUPTIONS - 1)


class Lift(Arguments):
    disruption: int | None = Field(None, ge=1, description="Its id. By default, all.")


class RuleChange(Arguments):
    """What is left out stays as it is."""

    duty_limit: int | None = Field(
        None, ge=120, le=1440, description="Minutes. 780 is a placeholder, not a regulation."
    )
    max_delay: int | None = Field(
        None, ge=30, le=1440, description="A flight later than this must be cancelled."
    )
    delay_minute: Points | None = None
    missed_connection: Points | None = None
    cancellation: Points | None = None
    spare: Points | None = None
    swap: Points | None = None
    reserve: Points | None = None
    ferry: Points | None = None


class Noting(Arguments):
    model_config = with_example(text="An example note.")

    text: Text


class WhichFlight(Arguments):
    flight: Name | None = Field(None, description="By default, the one with the longest chain.")


class Radius(Arguments):
    flight: Name | None = Field(None, description="Only what waits for this one. By default, all.")


class Probe(Arguments):
    minutes: int = Field(45, ge=5, le=180, description="How late each inbound flight is made.")
    most: int = Field(10, ge=1, le=100)


class Action(Arguments):
    """One change. A plan's actions are made in order.

    cancel: the flight doesn't fly. spare, reserve: `using` takes over its aircraft's or its crew's
    day, from this flight on. swap: from here on, its aircraft and that of the flight `using`
    exchange their days. ferry: its aircraft flies empty from wherever it is, in time for it.
    """

    kind: ActionKind
    flight: Name
    using: Name | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needed = {
            "spare": "a spare aircraft",
            "reserve": "a reserve crew",
            "swap": "another flight",
        }
        if self.kind in needed and self.using is None:
            raise ValueError(f"`using` must name {needed[self.kind]}")
        if self.kind not in needed and self.using is not None:
            raise ValueError(f"a {self.kind} takes no `using`")
        return self

    def __str__(self) -> str:
        return {
            "cancel": f"cancel {self.flight}",
            "spare": f"spare {self.using} takes {self.flight}",
            "swap": f"swap tails of {self.flight} and {self.using}",
            "reserve": f"reserve {self.using} takes {self.flight}",
            "ferry": f"ferry an aircraft to {self.flight}",
        }[self.kind]


class PlanRequest(Arguments):
    actions: list[Action] = Field([], max_length=MAX_ACTIONS, description="None: do nothing.")


class Search(Arguments):
    plans: int = Field(12, ge=1, le=24, description="How many to suggest, at most.")
