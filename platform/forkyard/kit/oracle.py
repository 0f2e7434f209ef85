"""An oracle recomputes a run's figures from the dataset, with none of the tools' code."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from pydantic import Field

from forkyard.kit.models import Data
from forkyard.kit.world import Reader


class Happened(NamedTuple):
    """A logged write."""

    statement: str
    parameters: Mapping[str, Any]

    @staticmethod
    def in_run(run: Mapping[str, Any]) -> list["Happened"]:
        """The writes that a run sent, whether or not they changed the sandbox."""
        queries = (query for step in run["steps"] for query in step["answer"]["queries"])
        sent = (query for query in queries if "_event" in query["parameters"])
        return [Happened(query["statement"], query["parameters"]) for query in sent]


@dataclass(frozen=True)
class Case:
    """One run to check."""

    label: str
    procedure: str
    arguments: Mapping[str, Any]
    history: Sequence[Happened] | None = None
    """For a visitor's run: the sandbox's log up to its end. Otherwise the sandbox was fresh."""


class Certificate(Data):
    claim: str
    outcome: Literal["certified", "repaired"]
    detail: str


class Assumption(Data):
    name: str
    value: str


class Study(Data):
    """A table that sets the model against reality, or against the best possible."""

    title: str
    method: str
    columns: list[str]
    rows: list[list[str | int | float]]
    recorded: bool = Field(False, description="Measured beforehand, and not on this request.")


class Compared(Data):
    figure: str
    graph: Any
    oracle: Any
    agrees: bool


class Trial(NamedTuple):
    label: str
    figures: Sequence[Compared]


@dataclass(frozen=True)
class Trials:
    """Seeded checks that are no run, such as a whole day's statements beside a model of them."""

    run: Callable[[Reader, str], Trial]
    """It is given the template, which it may fork, and a seed."""
    count: int
    """How many `verify` makes, unless told."""


class Oracle(Protocol):
    def random_cases(self, count: int, seed: int) -> Sequence[Case]:
        """Cases beyond the presets. The same seed gives the same ones."""

    def expected(self, case: Case, run: Mapping[str, Any]) -> Mapping[str, Any]:
        """The figures that the case should give, by name.

        Take from the finished run only which plans it chose to test, never a figure.
        """

    def observed(self, run: Mapping[str, Any]) -> Mapping[str, Any]:
        """The same figures, picked out of a finished run as the API gives it."""


def compare(oracle: Oracle, case: Case, run: Mapping[str, Any]) -> list[Compared]:
    """A figure that only one side has is a disagreement."""
    expected, observed = oracle.expected(case, run), oracle.observed(run)
    return [
        Compared(
            figure=name,
            graph=observed.get(name),
            oracle=expected.get(name),
            agrees=name in expected and name in observed and expected[name] == observed[name],
        )
        for name in {**observed, **expected}
    ]
