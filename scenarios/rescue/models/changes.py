"""The parameters of logged writes."""

from pydantic import Field

from forkyard.kit import Arguments, Text
from scenarios.rescue.models.requests import MAX_SPEED, Claim, Report
from scenarios.rescue.models.world import MAX_ALIVE, Minute, Name, Number


class Ticking(Arguments):
    to: Minute
    jump: bool = Field(description="The clock was moved, so it plays on from here.")


class Playing(Arguments):
    speed: int = Field(ge=0, le=MAX_SPEED)


class Claiming(Claim):
    metres: Number


class Reporting(Report):
    id: Text


class Keeping(Arguments):
    reassignment: Number
    worksite: Name


class Reassigning(Keeping):
    relief: Name
    origin: Name = Field(description="Where the relief was when its way was measured.")
    metres: Number


class Settling(Arguments):
    alert: Number
    worksite: Name
    reports: Number = Field(description="How many the person was shown.")
    reopen: bool


class SettlingWithCount(Settling):
    on_record: Number | None = Field(description="The worksite's count, as the person saw it.")
    live: int = Field(ge=1, le=MAX_ALIVE, description="The count that a re-triage leaves.")
