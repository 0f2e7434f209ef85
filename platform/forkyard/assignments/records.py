"""Assignments and attempts, as learners and staff see them."""

from datetime import datetime
from typing import Any

from pydantic import Field

from forkyard.assignments.spec import AssignmentSpec, Kind
from forkyard.assignments.submissions import State
from forkyard.jobs.job_queue import JobRecord
from forkyard.kit.models import Data
from forkyard.runs.records import ToolAnswer
from forkyard.sandboxes.records import DatasetInfo


class TaskAttempt(Data):
    id: str
    arrived_at: datetime = Field(description="What deadlines go by, however long marking took.")
    state: State = Field(description="`faulty` is the task's fault, and uses up no attempt.")
    score: int | float | None = Field(description="After any penalty. Null until it is marked.")
    points: int
    passed: bool
    late: bool
    penalty: int = Field(description="Percent.")
    reasons: list[str] = Field(description="Why it fell short, or the comment of staff.")
    response: dict[str, Any]
    revision: int
    by_teammate: bool


class ScoreOverride(Data):
    score: int | float
    comment: str
    at: datetime


class LearnerTask(Data):
    id: str
    kind: Kind
    title: str
    brief: str = Field(description="Markdown, with this seat's parameters.")
    brief_html: str
    hint: str
    points: int
    parameters: dict[str, Any] = Field(description="Those that the brief shows.")
    choices: list[str]
    input_schema: dict[str, Any] | None = Field(description="Of an exercise's response.")
    score: int | float | None
    override: ScoreOverride | None
    attempts_left: int | None = Field(description="Null is any number.")
    attempts: list[TaskAttempt] = Field(description="Oldest first.")


class LearnerAssignment(Data):
    id: str
    title: str
    instructions_html: str
    scenario: str
    dataset: str
    time_zone: str
    opens_at: datetime | None
    due_at: datetime | None = Field(description="With this seat's extension, as is `closes_at`.")
    closes_at: datetime | None
    extended: bool
    open: bool = Field(description="Before it opens, it has no instructions and no tasks.")
    closed: bool
    late_penalty: int
    per_day: bool
    teams: bool
    in_team: bool = Field(description="It is done in the sandbox of this seat's team.")
    start: str | None = Field(description="What its starting point holds, if it has one.")
    score: int | float
    points: int
    tasks: list[LearnerTask]


class AssignmentRecord(AssignmentSpec):
    """With its solutions. Its times are in the class's zone."""

    id: str
    version: int
    points: int
    start_summary: str | None
    warnings: list[str] = Field(description="From the trial of its tasks, when last published.")


class RulingRecord(Data):
    task: str | None = Field(description="Null for an extension.")
    score: int | float | None
    due_at: datetime | None
    closes_at: datetime | None
    more_attempts: int
    comment: str
    by: str = Field(description="An email address, or the id of an account that is gone.")
    at: datetime


class SeatWork(LearnerAssignment):
    variants: dict[str, dict[str, Any]] = Field(description="By task, all of its parameters.")
    faults: dict[str, str] = Field(description="By attempt, why it couldn't be marked.")
    rulings: list[RulingRecord] = Field(description="Every extension and override, oldest first.")


class OpenedAttempt(Data):
    attempt: TaskAttempt
    scenario: str
    dataset: DatasetInfo
    picture: ToolAnswer = Field(description="Of the sandbox as the attempt found it.")
    events: int


class ScoreCount(Data):
    score: int | float
    seats: int


class WrongAnswer(Data):
    given: str
    seats: int
    attempt: str = Field(description="One that gave it.")


class TaskInsight(Data):
    id: str
    title: str
    points: int
    mean: float | None = Field(description="Of the seats that have a score.")
    spread: list[ScoreCount]
    wrong: list[WrongAnswer] = Field(description="The commonest first.")


class SeatScores(Data):
    id: str
    name: str
    team: str | None
    scores: list[int | float | None] = Field(description="In the order of the tasks.")
    total: int | float
    attempts: int
    to_mark: int = Field(description="Written answers that wait for staff.")
    late: bool
    extended: bool
    overridden: bool


class ScoreChange(Data):
    seat: str
    task: str
    before: int | float | None
    after: int | float | None


class RegradeReport(Data):
    at: datetime
    attempts: int
    changes: list[ScoreChange]


class Insight(Data):
    tasks: list[TaskInsight]
    seats: list[SeatScores] = Field(description="By name.")
    outdated: int = Field(description="Attempts that a regrade would mark.")
    regrading: JobRecord | None
    regraded: RegradeReport | None


class CourseImport(Data):
    added: list[AssignmentRecord]
    skipped: list[str] = Field(description="Those whose scenario the class lacks, and why.")
