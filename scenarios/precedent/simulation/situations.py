"""What really lies behind a delay. A case shows only its cause, and the station's words."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from scenarios.precedent.schema.dataset import Disruption

Wording = Literal["usual", "tuning", "held_out"]


class Situation(NamedTuple):
    name: str
    cause: str
    slip: list[int]
    holds: float
    usual: list[str]
    tuning: list[str]
    held_out: list[str]


@cache
def situations() -> list[Situation]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [Situation(name, **each) for name, each in listed.items()]


def situation_of(case: Disruption) -> Situation:
    return _closest(case.cause.casefold(), case.report)


@lru_cache(maxsize=1000)
def _closest(cause: str, report: str) -> Situation:
    """Return the situation of that cause whose wording is closest to the report."""
    said = _words(report)

    def closeness(situation: Situation) -> tuple[bool, float]:
        wordings = map(_words, situation.usual + situation.tuning + situation.held_out)
        overlap = max(len(said & each) / len(said | each) for each in wordings)
        return situation.cause == cause, overlap

    return max(situations(), key=closeness)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.casefold()))
