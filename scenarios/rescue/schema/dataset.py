"""A district, as its file holds it. Positions are whole metres east and south of its corner."""

from typing import Literal, NamedTuple

from forkyard.kit.models import PackedModel

Triage = Literal["A", "B", "C", "D"]
"""A is the most urgent."""
Outline = list[int]
"""x, y, x, y and so on."""


class Street(NamedTuple):
    """A two-way street between two junctions, which are numbered from 0."""

    start: int
    end: int
    metres: int
    points: Outline
    """The points run from start to end, both included."""


class Sector(NamedTuple):
    id: str
    outline: Outline


class Worksite(NamedTuple):
    id: str
    sector: str
    x: int
    y: int
    junction: int
    outline: Outline
    use: str
    floors: int
    collapse: str
    triage: Triage


class Base(NamedTuple):
    id: str
    x: int
    y: int
    junction: int


class Team(NamedTuple):
    id: str
    base: str


class Corner(NamedTuple):
    """Where on Earth a district's 0, 0 is, and how many metres make a degree there."""

    longitude: float
    latitude: float
    metres_east: float
    metres_north: float

    def degrees(self, x: int, y: int) -> tuple[float, float]:
        longitude = (self.longitude + x / self.metres_east + 180) % 360 - 180
        return round(longitude, 6), round(self.latitude - y / self.metres_north, 6)


class District(PackedModel):
    format: Literal[1, 2] = 2
    title: str
    corner: Corner | None = None
    """Format 1 has none."""
    width: int
    height: int
    buildings: list[Outline]
    damaged: list[int]
    """Positions in `buildings`. Those of the worksites are among them."""
    roads: list[Outline]
    """Every street, to be drawn."""
    streets: list[Street]
    """The connected network that teams travel on. It reaches every worksite and base."""
    sectors: list[Sector]
    worksites: list[Worksite]
    bases: list[Base]
    teams: list[Team]
