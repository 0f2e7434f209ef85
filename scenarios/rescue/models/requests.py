"""The arguments of tools and procedures."""

from typing import Literal

from pydantic import Field

from forkyard.kit import Arguments, Text, with_example
from scenarios.rescue.models.world import (
    LAST_MINUTE,
    LEASE_MINUTES,
    MAX_ALIVE,
    Minute,
    Name,
    Number,
    Place,
    Role,
    Status,
)

MAX_SHOWN_REPORTS, MAX_LISTED_REPORTS = 50, 100_000
MAX_QUEUED = 200
MAX_TEAMS = 40
MAX_SPEED = 600
STORM_WRITES = 120
SWARM_TEAMS = 8
MAX_AGENTS = 20
AGENT_PREFIX = "AGENT"

DrillKind = Literal["stale", "intruder", "replay", "silence", "storm"]


class Advance(Arguments):
    minutes: int = Field(10, ge=1, le=LAST_MINUTE)


class Speed(Arguments):
    speed: int = Field(0, ge=0, le=MAX_SPEED, description="Minutes in a real one; 0 pauses.")


class Radio(Arguments):
    model_config = with_example(team="XSA11", working=True)

    team: Name
    working: bool


class Claim(Arguments):
    model_config = with_example(team="XSA11", worksite="A-1")

    team: Name
    worksite: Name
    role: Role = "lead"
    minutes: int = Field(LEASE_MINUTES, ge=1, le=24 * 60)


class Claims(Arguments):
    model_config = with_example(claims=[{"team": "XSA11", "worksite": "A-1"}])

    claims: list[Claim] = Field(min_length=1, max_length=MAX_TEAMS)


class Release(Arguments):
    model_config = with_example(team="XCF10")

    team: Name
    lease: Number | None = Field(None, description="By default, the team's latest.")


class Renewal(Release):
    minutes: int = Field(LEASE_MINUTES, ge=1, le=24 * 60, description="From now.")


class Message(Arguments):
    """One report, as a device holds it. It has no free text, so it can hold no name."""

    message: Text = Field(description="The device's id for it. A resend repeats it.")
    worksite: Name
    lease: Number | None = Field(None, description="The lease that it was written under.")
    epoch: Number | None = Field(None, description="That lease's epoch.")
    status: Status | None = None
    live: int | None = Field(None, ge=0, le=MAX_ALIVE, description="People confirmed alive.")
    place: Place | None = None
    seen: Minute | None = Field(None, description="By the device's clock. By default, now.")


class Report(Message):
    model_config = with_example(team="XSA11", message="example-1", worksite="C-5", status="SEARCH")

    team: Name


class Sync(Arguments):
    model_config = with_example(team="XSA11", reports=[])

    team: Name
    reports: list[Message] = Field([], max_length=MAX_QUEUED)


class Sequel(Arguments):
    model_config = with_example(reports=[])

    reports: list[Report] = Field(max_length=10)
    relief: Name | None = Field(
        None, description="A team that first takes over the last report's waiting worksite."
    )


class WhichReport(Arguments):
    report: Text | None = Field(
        None, description="An observation's id. By default, the latest that was fenced."
    )


class WhichMinute(Arguments):
    minute: Minute | None = Field(None, description="By default, now.")
    most: int = Field(MAX_SHOWN_REPORTS, ge=1, le=MAX_LISTED_REPORTS, description="Reports a list.")


class Choosers(Arguments):
    teams: list[Name] | None = Field(
        None, min_length=1, max_length=MAX_TEAMS, description="By default, eight free ones."
    )


class WhichWorksite(Arguments):
    model_config = with_example(worksite="A-1")

    worksite: Name


class Joining(Arguments):
    base: Name | None = Field(None, description="Where the team starts. By default, the first.")


class Relief(Arguments):
    team: Name | None = Field(None, description="To be offered, if it is free. Else the nearest.")


class Storm(Arguments):
    seed: Number = Field(1, description="The same seed sends the same messages again.")
    writes: int = Field(STORM_WRITES, ge=1, le=500)


class Drill(Arguments):
    kind: DrillKind


class Story(Arguments):
    team: Name = Field("XSA11", description="It finds survivors, and loses its radio.")
    worksite: Name = "C-5"
    relief: Name = Field("XCF10", description="The team that is proposed in its place.")
    live: int = Field(2, ge=1, le=MAX_ALIVE)


class LateSync(Arguments):
    report: Report = Field(description="What the silent team's tablet has been holding.")
    decided: Minute = Field(description="When a person was asked.")
