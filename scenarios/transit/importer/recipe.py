"""Everything that a dataset needs beyond its timetable."""

import tomllib
from datetime import date
from pathlib import Path

from scenarios.transit.schema.dataset import Assumptions, Examples, Gravity, Preset, Ranking, Record


class Train(Record):
    cars: int
    riders_per_car: int


class Recipe(Record):
    title: str
    credit: str
    period: str
    date: date
    hour: int
    agency: str
    joined_stations: list[tuple[str, str]]
    lone_stations: list[str]
    step_free: list[str]
    access: str
    trains: dict[str, Train]
    assumptions: Assumptions
    ranking: Ranking
    gravity: Gravity
    presets: list[Preset]
    examples: Examples


def new_york() -> Recipe:
    path = Path(__file__).parent.parent / "datasets" / "nyc.toml"
    return Recipe.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
