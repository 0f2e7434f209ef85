"""How a district becomes a template, and a shared graph of its map and streets."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from forkyard import kit
from forkyard.kit import Blueprint, Index, Layout, Load
from scenarios.rescue.models.world import AMBER_MINUTES, FIRST_MINUTE, LEASE_MINUTES, RED_MINUTES
from scenarios.rescue.queries import load
from scenarios.rescue.queries.streets import STREETS
from scenarios.rescue.schema.dataset import District, Outline

_INDEXED = "Exercise", "Team", "Worksite", "Observation"
_STORED = "id", "sector", "x", "y", "use", "floors", "collapse", "triage"


def blueprint(source: kit.Dataset) -> Blueprint:
    district = District.read(source.path)
    exercise = {
        "id": 1,
        "district": district.title,
        "minute": FIRST_MINUTE,
        "speed": 0,
        "ended": False,
        "amber": AMBER_MINUTES,
        "red": RED_MINUTES,
        "lease_minutes": LEASE_MINUTES,
    }
    worksites = ({key: getattr(each, key) for key in _STORED} for each in district.worksites)
    loads = [
        Load(load.EXERCISE, [exercise]),
        Load(load.WORKSITES, _numbered(worksites)),
        Load(load.TEAMS, _numbered(team._asdict() for team in district.teams)),
    ]
    world = Layout([Index(label, "id") for label in _INDEXED], loads)
    return Blueprint(world, {STREETS: _streets(district)})


def _streets(district: District) -> Layout:
    shortest: dict[tuple[int, int], list[Any]] = {}
    for start, end, metres, points in sorted(district.streets, key=lambda each: -each.metres):
        backwards = [number for point in reversed(_points(points)) for number in point]
        shortest[start, end] = [start, end, metres, points]
        shortest[end, start] = [end, start, metres, backwards]
    places = [
        {"id": each.id, "junction": each.junction} for each in district.worksites + district.bases
    ]
    junctions = {start for start, _ in shortest} | {place["junction"] for place in places}
    return Layout(
        [Index("Junction", "id"), Index("Place", "id")],
        [
            Load(load.LAYERS, _numbered(_layers(district))),
            Load(load.JUNCTIONS, sorted(junctions)),
            Load(load.STREETS, [row for (start, end), row in shortest.items() if start != end]),
            Load(load.PLACES, places),
        ],
    )


def _layers(district: District) -> Iterator[dict[str, Any]]:
    damaged = set(district.damaged)
    yield {"kind": "size", "x": district.width, "y": district.height}
    for kind, wanted in (("buildings", False), ("damaged", True)):
        outlines = (each for n, each in enumerate(district.buildings) if (n in damaged) == wanted)
        yield {"kind": kind, "path": "".join(f"{_path(each)}z" for each in outlines)}
    yield {"kind": "streets", "path": "".join(map(_path, district.roads))}
    for name, outline in district.sectors:
        x, y = (sum(outline[axis::2]) * 2 // len(outline) for axis in (0, 1))
        yield {"kind": "sectors", "id": name, "x": x, "y": y, "path": f"{_path(outline)}z"}
    for site in district.worksites:
        path = f"{_path(site.outline)}z"
        yield {"kind": "worksites", "id": site.id, "x": site.x, "y": site.y, "path": path}
    for base in district.bases:
        yield {"kind": "bases", "id": base.id, "x": base.x, "y": base.y, "path": ""}


def _points(outline: Outline) -> list[tuple[int, int]]:
    return list(zip(outline[::2], outline[1::2], strict=True))


def _path(outline: Outline) -> str:
    """Return SVG path data, in relative steps because they are shorter than positions."""
    points = _points(outline)
    steps = " ".join(f"{x - a} {y - b}" for (a, b), (x, y) in pairwise(points))
    return f"M{points[0][0]} {points[0][1]}{steps and 'l'}{steps.replace(' -', '-')}"


def _numbered(rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return [row | {"number": number} for number, row in enumerate(rows)]
