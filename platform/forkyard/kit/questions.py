"""Questions that `eval` puts to a model. The scenario's oracle works out each right answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

OracleT = TypeVar("OracleT")

QuestionKind = Literal["lookup", "set_up", "incident", "unanswerable"]
SetUp = Sequence[tuple[str, Mapping[str, Any]]]
"""Tools by name, with their arguments."""

_PROCEDURE = "run_"


class Source(NamedTuple):
    """One call that shows a model the answer. A test follows it, to prove the question fair."""

    tool: str
    """The tool's name as a model is offered it: a procedure's starts with `run_`."""
    arguments: Mapping[str, Any]
    path: str
    """Such as `data.teams.id=XSA11.heard`. `summary` is the first number in the summary."""


@dataclass(frozen=True)
class Question(Generic[OracleT]):
    """A question about the default dataset. One with no `answer` is meant to be unanswerable."""

    id: str
    text: str
    answer: Callable[[OracleT], int | str] | None = None
    """One whole number, or one name with a digit in it. A time is its minute of the day."""
    source: Source | None = None
    set_up: SetUp = ()
    """Called in the fresh sandbox, before the model is asked."""

    def __post_init__(self) -> None:
        if (self.answer is None) != (self.source is None):
            raise ValueError(f"Give the question {self.id} an answer and a source, or neither.")

    @property
    def procedure(self) -> str | None:
        """The procedure that the model must run, if the question is an incident."""
        tool = self.source.tool if self.source else ""
        return tool.removeprefix(_PROCEDURE) if tool.startswith(_PROCEDURE) else None

    @property
    def kind(self) -> QuestionKind:
        if self.answer is None:
            return "unanswerable"
        return "incident" if self.procedure else "set_up" if self.set_up else "lookup"
