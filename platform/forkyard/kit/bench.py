"""A scenario's own part of `bench`: the figures that it reports, and the site that it uses."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from forkyard.kit.world import Reader

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    under: float | None = None
    at_least: float | None = None

    @property
    def met(self) -> bool | None:
        """Whether it meets its target. None for a baseline, which has no target."""
        if self.under is not None:
            return self.value < self.under
        return None if self.at_least is None else self.value >= self.at_least

    @property
    def target(self) -> str:
        if self.under is not None:
            return f"under {self.under:,g}"
        return "" if self.at_least is None else f"at least {self.at_least:,g}"

    def as_json(self) -> dict[str, Any]:
        shown = {"name": self.name, "value": round(self.value, 2), "unit": self.unit}
        return shown | {"target": self.target or None, "met": self.met}


class ImportCost(NamedTuple):
    seconds: float
    megabytes: float
    """The command's peak of resident memory."""


class Bench(Protocol):
    @property
    def data(self) -> Path | None:
        """The folder given as `--data`, with files that the project may not bundle."""

    def scaled(self, count: int) -> int:
        """The count, shrunk by `--scale`."""

    def say(self, line: str) -> None: ...

    def import_(self, name: str, options: Sequence[str | Path]) -> ImportCost:
        """Run `dataset import` with these options, in a process of its own."""

    def play(self, dataset: str, procedure: str, arguments: Json) -> tuple[float, Json]:
        """A run in a fresh sandbox, and its milliseconds from the click to its end."""

    def ask(self, dataset: str, calls: Sequence[tuple[str, Json]]) -> Json:
        """Call tools in order in a fresh sandbox. Gives the last one's data."""

    def answers(self, dataset: str, calls: Sequence[tuple[str, Json]]) -> list[Json]:
        """The same, but gives each whole answer, with its queries and their timings."""

    def times(self, dataset: str, calls: Sequence[tuple[str, Json]]) -> list[float]:
        """The same, but gives each call's milliseconds, from its request to its reply."""

    def template(self, dataset: str) -> Reader:
        """A reader of the dataset's template in this process, for work that needs no visitor."""

    def file_of(self, dataset: str) -> AbstractContextManager[Path]: ...
