"""Procedures: plain functions that call tools in order, and end at a decision."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar, overload

from pydantic import BaseModel

from forkyard.kit.models import NoArguments, parse
from forkyard.kit.tools import A, D, Tool, read_signature
from forkyard.worlds.log import P, Write

R = TypeVar("R", bound=BaseModel)


@dataclass(frozen=True)
class Done(Generic[D]):
    """A finished step."""

    number: int
    summary: str
    data: D


class Run(Protocol):
    """What a procedure can do. A tool that has no answer ends the run, with its reason."""

    @overload
    def call(self, tool: Tool[NoArguments, D], *, title: str = "") -> Done[D]: ...

    @overload
    def call(self, tool: Tool[A, D], arguments: A, *, title: str = "") -> Done[D]:
        """Call a tool as the next step."""

    def attempt(self, tool: Tool[A, D], arguments: A, *, title: str = "") -> Done[D] | None:
        """Like `call`, for what a model proposed: a refusal fails the step, and not the run."""

    @property
    def has_model(self) -> bool:
        """Whether a model takes part: the procedure `consults`, and the run's mode is model."""

    def consult(
        self, task: str, briefs: Sequence[Mapping[str, Any]], reply: type[R]
    ) -> list[R | None]:
        """Give each brief, as JSON, to a model of its own, all at the same moment.

        None stands where there is no model, or it failed. Do then what the script would.
        """

    def say(self, text: str, sources: Mapping[int, Any], *, speaker: str = "") -> None:
        """Show a model's words. `sources` has what it was shown of each step, by its number."""

    def what_ifs(
        self, tool: Tool[A, D], plans: Sequence[A], *, title: Callable[[A], str] | None = None
    ) -> list[Done[D]]:
        """Test each plan on its own fork, on the workers. Results keep the plans' order."""

    def propose(
        self, write: Write[P], parameters: P, *, title: str, summary: str, evidence: Done[Any]
    ) -> str:
        """Put a write before a person, who may approve it while the sandbox stays as it is.

        If the write has `holds`, that decides instead. Returns the decision's id.
        """


@dataclass(frozen=True)
class Preset:
    id: str
    title: str
    arguments: Mapping[str, Any]
    """They are JSON, as a caller would send them."""
    description: str = ""


@dataclass(frozen=True)
class Procedure(Generic[A, R]):
    name: str
    title: str
    description: str
    arguments: type[A]
    result: type[R]
    presets: Sequence[Preset]
    function: Callable[[Run, A], R]
    consults: str = ""
    """What a model does in it, if it has a part for one."""


def procedure(
    title: str, presets: Sequence[Preset] = (), *, consults: str = ""
) -> Callable[[Callable[[Run, A], R]], Procedure[A, R]]:
    """Declare `(run: Run, arguments) -> Result`. Without arguments, it runs its first preset."""

    def declare(function: Callable[[Run, A], R]) -> Procedure[Any, Any]:
        name, (description, arguments, result) = function.__name__, read_signature(function)
        if not (isinstance(result, type) and issubclass(result, BaseModel)):
            raise TypeError(f"Annotate {name} as returning a Data model.")
        for preset in presets:
            parse(arguments, dict(preset.arguments))
        declared: Any = result
        return Procedure(name, title, description, arguments, declared, presets, function, consults)

    return declare
