"""Everything that a dataset needs beyond its timetable."""

import tomllib
from pathlib import Path

from scenarios.transit.datasets.schema import Assumptions, Gravity, Preset, Ranking, Record


class Train(Record):
    cars: int
    riders_per_car: int


class Recipe(Record):
    title: str
    credit: str
    period: str
    service: str
    hour: int
    merged_routes: dict[str, str]
    joined_stations: list[tuple[str, str]]
    lone_stations: list[str]
    trains: dict[str, Train]
    assumptions: Assumptions
    ranking: Ranking
    gravity: Gravity
    presets: list[Preset]

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        return cls.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
