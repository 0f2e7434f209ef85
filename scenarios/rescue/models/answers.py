"""The answers of tools and procedures."""

from typing import Any, Literal

from pydantic import Field

from forkyard.kit import Data, Lesson
from scenarios.rescue.models.requests import DrillKind
from scenarios.rescue.models.world import (
    Board,
    Clock,
    Lease,
    Observation,
    Reason,
    Status,
    Tally,
    Team,
    Welfare,
)

Policy = Literal["overwrite", "reject", "fence_and_keep"]


class Ticked(Data):
    clock: Clock
    amber: list[str] = Field([], description="Teams that have just turned amber.")
    red: list[str] = []
    queued: list[str] = Field([], description="Worksites that now wait for a person.")


class Heard(Data):
    team: str
    radio: bool
    silent_minutes: int = Field(description="Of the silence that this ends.")


class Claimed(Data):
    team: str
    worksite: str
    outcome: Literal["GRANTED", "HELD", "TAKEN", "BUSY", "NO_LEAD", "AWAITING_PERSON", "ENDED"] = (
        Field(description="HELD: it has that lease already. BUSY: it holds another.")
    )
    holder: str | None = Field(None, description="The worksite's lead.")
    lease: int | None = None
    epoch: int | None = None
    expires: int | None = None
    arrives: int | None = None
    minute: int


class Race(Data):
    claims: list[Claimed]


class LeaseChange(Data):
    team: str
    lease: int | None = None
    outcome: Literal["RENEWED", "RELEASED", "UNKNOWN_LEASE", "STALE_EPOCH", "LEASE_EXPIRED"]
    expires: int | None = None


class Verdict(Data):
    """What became of a report. It is kept, whatever this says."""

    id: str
    message: str
    team: str
    worksite: str
    resend: bool = Field(False, description="It was stored already. The rest is as it was then.")
    fence: Reason | None = Field(None, description="Null from the current lead.")
    applied: bool = Field(description="Its status counted.")
    rejected: bool = Field(description="Its status didn't, and a RejectedWrite says why.")
    conflict: bool
    escalated: bool = Field(description="It raised or joined a re-triage alert.")
    seen: int
    arrived: int


class Synced(Heard):
    reports: list[Verdict]


class Resent(Data):
    reports: list[Verdict]
    stored_before: int
    stored_after: int


class Weathered(Data):
    writes: int
    got_through: int
    kept: int
    resends: int
    refused: dict[Reason, int]
    worksites_changed: int
    engine_p95_ms: float
    total_ms: float


class Hop(Data):
    kind: Literal["Observation", "RejectedWrite", "Lease", "Worksite", "Team"]
    via: str | None = Field(description="The relationship that leads here.")
    text: str


class Why(Data):
    report: Observation | None
    path: list[Hop]
    holder: str | None


class KnownWorksite(Data):
    id: str
    status: Status
    live: int | None
    lead: str | None = Field(description="Whose lead lease was ACTIVE.")
    epoch: int
    alert: bool


class KnownTeam(Data):
    id: str
    welfare: Welfare
    heard: int
    at: str


class Known(Data):
    minute: int
    worksites: list[KnownWorksite]
    teams: list[KnownTeam]
    reports: list[Observation] = Field(description="The latest 50 that had arrived.")
    unarrived: list[Observation] = Field(description="Seen by then, and not yet arrived; up to 50.")
    unarrived_count: int


class Choice(Data):
    team: str
    worksite: str
    triage: str
    metres: int


class Choices(Data):
    choices: list[Choice]


class Option(Data):
    worksite: str
    triage: str
    use: str
    floors: int
    collapse: str
    metres: int


class Survey(Data):
    options: dict[str, list[Option]] = Field(description="By team: most urgent, then nearest.")


class BaseDistance(Data):
    base: str
    metres: int


class Distances(Data):
    worksite: str
    bases: list[BaseDistance] = Field(description="Nearest first.")


class Joined(Data):
    team: str = Field(description="Give it as `team` to claim, renew, report and release.")
    base: str
    minute: int


class Offer(Data):
    """The nearest free team that is in contact, for a reassignment in the queue."""

    reassignment: int
    worksite: str
    silent: str
    silent_minutes: int
    relief: str | None
    origin: str | None
    metres: int | None


class Offers(Data):
    offers: list[Offer]


class PolicyOutcome(Data):
    policy: Policy
    status: Status | None = Field(description="Of the last report's worksite, afterwards.")
    set_by: str | None = Field(description="The team whose write that status is.")
    lead: str | None
    stale_took_control: bool
    kept: bool = Field(description="Of the last report.")
    person_told: bool


class Policies(Data):
    policies: list[PolicyOutcome]


class Lessons(Data):
    lessons: list[Lesson] = Field(
        description="The value of a wait, a late_report or a silence is in minutes; "
        "that of refusals or contention is a count."
    )


class Proposal(Data):
    decision_id: str
    kind: Literal["reassign", "keep", "retriage", "dismiss"]
    subject: int = Field(description="The id of the reassignment or the alert.")
    worksite: str
    title: str
    live: int | None = Field(None, description="Of a re-triage: the count that it leaves.")


class FollowUp(Data):
    """The run that carries the story on, once a person has decided."""

    procedure: str
    arguments: dict[str, Any]


class Standing(Data):
    """The sandbox as a run left it."""

    minute: int
    leads: dict[str, str]
    statuses: dict[str, Status] = Field(description="Of the worksites that aren't OPEN.")
    welfare: dict[str, Welfare] = Field(description="Of the teams that aren't green.")
    alerts: dict[str, int] = Field(description="People said to be alive, by worksite.")
    queue: list[str]
    tally: Tally

    @classmethod
    def of(cls, now: Board) -> "Standing":
        return cls(
            minute=now.clock.minute,
            leads={each.id: each.lead for each in now.worksites if each.lead},
            statuses={each.id: each.status for each in now.worksites if each.status != "OPEN"},
            welfare={each.id: each.welfare for each in now.teams if each.welfare != "green"},
            alerts={each.worksite: each.live for each in now.alerts},
            queue=[each.worksite for each in now.queue],
            tally=now.tally,
        )


class Outcome(Data):
    summary: str
    standing: Standing
    proposals: list[Proposal] = []
    decision_id: str | None = None
    sources: dict[str, int] = Field({}, description="The step behind each figure.")


class Asked(Outcome):
    """The story, up to the person's decision."""

    team: Team
    lease: Lease
    seen: int
    decided: int
    silent_minutes: int
    policies: list[PolicyOutcome] = Field(description="A rehearsal of the sequel, on forks.")
    follow_up: FollowUp


class Told(Outcome):
    """The story's end."""

    verdict: Verdict
    seen: int
    decided: int
    synced: int
    unknown_minutes: int
    policies: list[PolicyOutcome]
    why: Why


class Swarmed(Outcome):
    rounds: list[Race]
    placed: int
    lost: int = Field(description="Claims that another team had won first.")


class Drilled(Outcome):
    kind: DrillKind
    held: bool = Field(description="The rule that it tests held.")
    verdicts: list[Verdict] = []
    storm: Weathered | None = None
