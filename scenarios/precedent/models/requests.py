"""The arguments of tools and procedures."""

from typing import Self

from pydantic import Field, model_validator

from forkyard.kit import Arguments, with_example
from scenarios.precedent.schema.dataset import (
    MAX_PARTIES,
    Action,
    Delay,
    Disruption,
    Flight,
    Label,
    OpenCase,
    Prose,
)

MAX_RECALLED = 20
MAX_CITED = 3
MAX_NEW_FLIGHTS = 100


class WhichCase(Arguments):
    case: Label | None = Field(None, description="Its id. By default, the first of the queue.")


class Question(Arguments):
    """One of a case, a disruption and plain words. With none, the first case of the queue."""

    case: Label | None = None
    disruption: Disruption | None = None
    words: Prose | None = None
    most: int = Field(5, ge=1, le=MAX_RECALLED)
    or_none: bool = Field(False, description="With nothing similar, answer with an empty list.")

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if sum(each is not None for each in (self.case, self.disruption, self.words)) > 1:
            raise ValueError("give one of case, disruption and words")
        return self


class Since(WhichCase):
    decision: int | None = Field(
        None, ge=1, le=10**9, description="Before this event. By default, the latest that counts."
    )


class Pair(Arguments):
    model_config = with_example(first="D-1", second="D-2")

    first: Label
    second: Label


class NewCase(OpenCase):
    model_config = with_example(
        flight="ZZ4100", cause="weather", report="Fog.", due=600, delay=60, passengers=120
    )

    flights: list[Flight] = Field(
        [],
        max_length=MAX_NEW_FLIGHTS,
        description="Onward flights that the desk doesn't have yet.",
    )


class Stated(Arguments):
    """What really happened."""

    score: int = Field(ge=1, le=5)
    final_delay: Delay | None = None
    note: Prose = Field("", description="By default, one is composed from the case's facts.")


class Closing(WhichCase):
    model_config = with_example(case="D-1")

    gap_reason: Prose = Field("", description="Needed if any passenger is unhandled.")
    outcome: Stated | None = Field(None, description="By default, the simulator gives one.")


class Amendment(Arguments):
    """A person's own action, in place of a proposed one or beside them."""

    model_config = with_example(case="D-306", action={"kind": "meal", "party": 1})

    case: Label
    action: Action
    instead_of: Action | None = None
    leans_on: list[Label] = Field([], max_length=MAX_CITED, description="What that one cited.")
    reason: Prose = ""


class Checking(Amendment):
    beside: list[Action] = Field(
        [], max_length=4 * MAX_PARTIES, description="Others that would be approved with it."
    )
