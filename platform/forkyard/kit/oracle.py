"""An oracle recomputes a run's figures from the dataset, with none of the tools' code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class Case:
    """One run to check, in a fresh sandbox."""

    label: str
    procedure: str
    arguments: Mapping[str, Any]


class Oracle(Protocol):
    def random_cases(self, count: int, seed: int) -> Sequence[Case]:
        """Cases beyond the presets. The same seed gives the same ones."""

    def expected(self, case: Case, run: Mapping[str, Any]) -> Mapping[str, Any]:
        """The figures that the case should give, by name.

        Take from the finished run only which plans it chose to test, never a figure.
        """

    def observed(self, run: Mapping[str, Any]) -> Mapping[str, Any]:
        """The same figures, picked out of a finished run as the API gives it."""
