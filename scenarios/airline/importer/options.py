"""The options of an import."""

import datetime
from typing import Literal

from pydantic import Field

from forkyard.kit import Arguments, Text
from scenarios.airline.schema.dataset import Rules


class Options(Arguments):
    carrier: Text | None = Field(None, description="Such as WN. Needed if the file has several.")
    date: datetime.date | None = Field(
        None,
        ge=datetime.date(1950, 1, 1),
        le=datetime.date(2200, 1, 1),
        description="YYYY-MM-DD. Needed if the file has several.",
    )
    title: Text | None = Field(None, description="By default, the carrier and the date.")
    times: Literal["local", "utc"] = Field("local", description="The clock of the file's times.")
    min_turn: int | None = Field(
        None, ge=0, le=240, description="Minutes. By default, what the timetable routinely allows."
    )
    min_rest: int | None = Field(
        None, ge=0, le=240, description="Minutes between a crew's legs. By default, at most 30."
    )
    duty_limit: int = Field(
        Rules().duty_limit, ge=120, le=1440, description="Minutes. A placeholder, not a regulation."
    )
    spares: int | None = Field(None, ge=0, le=2000, description="By default, 1 for 30 aircraft.")
    reserves: int | None = Field(None, ge=0, le=2000, description="By default, 1 for 20 crews.")
