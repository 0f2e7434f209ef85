"""An assignment as its author writes it. It holds the solutions, so no learner is given it."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from forkyard.kit.models import Arguments, Text
from forkyard.storage.store import hashed

Kind = Literal["query", "answer", "state", "exercise", "written"]

MAX_TASKS = 40


def _as_choice(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError("put a choice such as yes or no in quotes")
    return str(given) if isinstance(given, int | float) else given


Choice = Annotated[Text, BeforeValidator(_as_choice)]
Cypher = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]
Bound = float | Annotated[str, StringConstraints(pattern=r"^\{\{\w+\}\}$")]
Attempts = Annotated[int, Field(ge=1, le=1000)]

_OWN_FIELDS: dict[Kind, set[str]] = {
    "query": {"solution", "ordered", "vary", "variations", "variant"},
    "answer": {"solution", "figure", "tolerance", "choices", "checks", "steps", "variant"},
    "state": {"checks", "steps", "variant"},
    "exercise": {"exercise"},
    "written": {"variant"},
}
_FOR_PEOPLE = {"id", "title", "brief", "hint", "points", "attempts"}


class ToolFigure(Arguments):
    tool: Text = Field(description="A tool that only reads.")
    arguments: dict[str, Any] = {}
    field: Text = Field(description="Its place in the answer's data, such as ranking.0.node.")


class StateCheck(Arguments):
    """With no bound, the value must be true, or a number other than 0."""

    cypher: Cypher | None = None
    figure: ToolFigure | None = None
    at_least: Bound | None = None
    at_most: Bound | None = None
    points: int = Field(0, ge=0, le=1000, description="With 0, nothing scores until it is met.")
    reason: str = Field(min_length=1, max_length=1000, description="For whoever misses it.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.cypher is None) == (self.figure is None):
            raise ValueError("a check needs either cypher or a figure")
        return self


class SolutionStep(Arguments):
    """A tool's call, or a run whose best plan is then approved."""

    tool: Text | None = None
    run: Text | None = Field(None, description="A procedure.")
    arguments: dict[str, Any] = {}

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        if (self.tool is None) == (self.run is None):
            raise ValueError("a step needs either a tool or a run")
        return self


class TaskSpec(Arguments):
    id: Annotated[str, StringConstraints(pattern=r"^[a-zA-Z0-9_-]{1,40}$")] | None = Field(
        None, description="Keep it when you edit the task, since attempts go by it."
    )
    kind: Kind
    title: str = Field("", max_length=200)
    brief: str = Field("", max_length=10_000, description="Markdown. {{name}} is a parameter.")
    hint: str = Field("", max_length=2000)
    points: int = Field(10, ge=1, le=1000)
    attempts: Attempts | None = Field(None, description="By default, the assignment's limit.")
    variant: Cypher | None = Field(
        None, description="Each seat draws one of its rows, whose columns are the parameters."
    )
    solution: Cypher | None = None
    ordered: bool = Field(False, description="The order of the rows counts.")
    vary: bool = Field(True, description="Also compare on variations that are made for you.")
    variations: list[Cypher] = Field([], max_length=5, description="Writes that make your own.")
    figure: ToolFigure | None = None
    tolerance: float = Field(0, ge=0, description="How far off a number may be.")
    choices: list[Choice] = Field([], max_length=20)
    checks: list[StateCheck] = Field([], max_length=20)
    steps: list[SolutionStep] = Field([], max_length=20, description="What publishing tries.")
    exercise: Text | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        kind, given = self.kind, self.model_dump(exclude_defaults=True).keys()
        if stray := given - _OWN_FIELDS[kind] - _FOR_PEOPLE - {"kind"}:
            raise ValueError(f"a task of the kind {kind} takes no {min(stray)}")
        if kind != "exercise" and not self.brief.strip():
            raise ValueError("a task needs a brief")
        if kind == "query" and not self.solution:
            raise ValueError("a query task needs a solution")
        if kind == "answer" and (self.solution is None) == (self.figure is None):
            raise ValueError("an answer task needs either a solution or a figure")
        if kind == "exercise" and not self.exercise:
            raise ValueError("name one of the scenario's exercises")
        of_checks = sum(check.points for check in self.checks)
        if kind == "state" and of_checks != self.points:
            raise ValueError(f"its checks have {of_checks} points, and the task {self.points}")
        if kind == "answer" and of_checks:
            raise ValueError("the checks of an answer task come first, and have no points")
        return self

    @property
    def key(self) -> str:
        assert self.id, "A stored task has an id."
        return self.id

    @property
    def marking(self) -> str:
        """Changes with anything that could change an attempt's share of the points."""
        return hashed(self.model_dump_json(exclude={*_FOR_PEOPLE, "variant", "steps"}))


class Times(Arguments):
    """A time with no offset is in the class's time zone."""

    due_at: datetime | None = None
    closes_at: datetime | None = Field(None, description="No attempt is taken after it.")


class AssignmentSpec(Times):
    title: Text
    instructions: str = Field("", max_length=50_000, description="Markdown.")
    scenario: Text | None = Field(None, description="By default, the class's first.")
    dataset: Text | None = None
    published: bool = False
    opens_at: datetime | None = None
    late_penalty: int = Field(0, ge=0, le=100, description="Percent off an attempt that is late.")
    per_day: bool = Field(False, description="The penalty counts for each day that has begun.")
    attempts: Attempts | None = Field(None, description="At each task. By default, any number.")
    teams: bool = Field(False, description="Teams work in their sandbox, and share their scores.")
    tasks: list[TaskSpec] = Field(min_length=1, max_length=MAX_TASKS)

    @model_validator(mode="after")
    def _tasks_differ(self) -> Self:
        if len(ids := [task.id for task in self.tasks if task.id]) != len(set(ids)):
            raise ValueError("two tasks have one id")
        return self


class AssignmentDraft(AssignmentSpec):
    start: Text | None = Field(
        None,
        description="The id of a sandbox of yours, whose present state is the starting point. "
        "`none` takes the starting point away, and null leaves it as it is.",
    )
    version: int | None = Field(None, description="Refuse if it has been saved since this one.")
    discard_scores: bool = Field(False, description="Save even if it drops a task with attempts.")


class QueryResponse(Arguments):
    cypher: Cypher


class AnswerResponse(Arguments):
    answer: float | Text


class CitedStep(Arguments):
    run: Text
    number: int = Field(ge=1, le=10**6)


class WrittenResponse(Arguments):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]
    steps: list[CitedStep] = Field([], max_length=20, description="Of runs in the sandbox.")
