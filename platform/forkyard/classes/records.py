"""Seats, exercises, orders and the board, as callers see them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from forkyard.classes.orders import Kind, Order
from forkyard.kit.exercises import Exercise, Grade
from forkyard.kit.models import Data, copied
from forkyard.runs.records import RunState
from forkyard.sandboxes.records import SandboxRecord
from forkyard.storage.store import moment
from forkyard.worlds.templates import Template


class WorldRecord(Data):
    scenario: str
    dataset: str
    title: str = Field(description="The dataset's.")

    @classmethod
    def of(cls, template: Template) -> "WorldRecord":
        title = template.about["title"]
        return cls(scenario=template.scenario, dataset=template.dataset, title=title)


class ExerciseInfo(Data):
    id: str
    title: str
    brief: str
    hint: str
    points: int
    datasets: list[str] = Field(description="Those that it is set on; all, if empty.")
    input_schema: dict[str, Any] = Field(description="Of the response, which is often empty.")

    @classmethod
    def of(cls, exercise: Exercise[Any]) -> "ExerciseInfo":
        datasets = [] if exercise.variants else exercise.datasets
        return copied(cls, exercise, datasets=datasets, input_schema=exercise.response_schema)


class ExerciseProgress(ExerciseInfo):
    best: int | None = Field(description="The seat's best score. Outside a class, none is kept.")
    attempts: int
    reason: str | None = Field(description="Why the latest attempt fell short.")


class Attempt(Grade):
    exercise: str
    best: int | None = Field(description="The seat's best score. Outside a class, none is kept.")


class Notice(Data):
    """An order, as a learner is told of it."""

    number: int
    kind: Kind
    at: datetime
    summary: str | None = Field(description="Of a surprise or a starting point.")
    message: str | None = Field(description="The instructor's own words.")
    world: int | None = Field(description="Which of the class's worlds it is for. Null is all.")

    @classmethod
    def of(cls, order: Order, templates: list[str]) -> "Notice":
        return copied(
            cls,
            order,
            world=templates.index(order.template) if order.template else None,
            at=moment(order.at),
        )


class OrderRecord(Notice):
    seats: list[str] | None = Field(description="Null is everyone.")
    undoes: int | None
    undone: bool
    undo_until: datetime | None = Field(description="Null where it can't be undone.")


class SeatStatus(Data):
    id: str
    class_id: str
    class_name: str
    paused: bool
    watched: bool = Field(description="Staff are looking at its sandboxes now.")
    watched_at: datetime | None = Field(description="When staff last looked.")
    notice: Notice | None = Field(description="The latest order for this seat.")
    merged: int = Field(description="Other seats, or rows of the roster, that are part of it.")
    team: str | None = Field(description="The id of its team.")
    news: int = Field(description="Rises when its assignments, its marks or its team change.")


class SeatRecord(SeatStatus):
    code: str = Field(description="Leads back to the seat from any device, at `/seat#CODE`.")
    worlds: list[WorldRecord]
    score: int
    points: int


class Seated(SeatRecord):
    sandboxes: list[SandboxRecord] = Field(description="One for each of the worlds, in order.")


class Task(Data):
    id: str = Field(description="Scenario, dataset and exercise, joined by slashes.")
    title: str
    points: int


class TaskState(Data):
    state: Literal["untried", "failing", "partial", "passed"]
    score: int
    attempts: int
    reason: str | None


class SeatRun(Data):
    id: str
    state: RunState
    reason: str | None


class BoardSeat(Data):
    id: str
    name: str
    joined: bool
    here: bool = Field(description="It has a page of the class open.")
    stuck: str | None = Field(description="Why it seems so.")
    run: SeatRun | None = Field(description="Its latest since it was last reset.")
    tasks: list[TaskState] = Field(description="In the order of the board's.")
    score: int


class Board(Data):
    paused: bool
    orders: int = Field(description="The number of the latest.")
    tasks: list[Task]
    points: int
    seats: list[BoardSeat] = Field(description="By name.")


class WarmUp(Data):
    starts_at: datetime
    expected: int
    begins_at: datetime = Field(description="When copies begin to be made.")
    ends_at: datetime = Field(description="When those that nobody took are freed.")
    ready: int = Field(description="Learners who would not have to wait for a copy.")


class ClassWorld(WorldRecord):
    version: str = Field(description="Of its dataset.")
    start: str | None = Field(description="What its starting point holds. Null is the dataset.")


class ClassState(Data):
    scenarios: list[ClassWorld]
    paused: bool
    warm_up: WarmUp | None
    undo_seconds: int
    time_zone: str
    sso_only: bool = Field(description="Only single sign-on, or an LMS, gives a seat.")
    exercises: bool = Field(description="The scenarios' exercises are set, and count in grades.")
    varied: bool = Field(description="Each seat has its own variants of the exercises.")


class Watch(Data):
    sandboxes: list[str] = Field(
        description="Ids that the caller can now read by the usual routes."
    )
    until: datetime = Field(description="Ask again before then to go on looking.")
