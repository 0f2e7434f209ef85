"""Projects a map to metres east and south of its corner, and repairs its outlines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median_low
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from forkyard.kit import BadInput, Notes
from scenarios.rescue.importer import limits
from scenarios.rescue.importer.map_data import (
    BUILDINGS_FILE,
    Faults,
    Footprint,
    Line,
    Position,
    corners_in,
)
from scenarios.rescue.schema.dataset import Corner, Outline

Point = tuple[int, int]

STREET_MARGIN = 300
"""Streets are kept this far beyond the buildings."""
BORDER = 30
TOLERANCE = 0.7
"""A simplified line stays within this many metres of the original."""
MIN_AREA = 0.01
MAX_OUTLIER_SHARE = 0.05
"""A few shapes far from the rest are mistakes. More mean that the file covers too much."""


class Building(NamedTuple):
    centre: Point
    shape: shapely.Polygon
    use: str
    floors: int | None


@dataclass(frozen=True)
class FlatMap:
    corner: Corner
    width: int
    height: int
    buildings: list[Building]
    roads: list[list[Point]]
    """Buildings and roads are sorted, so that the order of a file changes nothing."""


class Projection:
    """An equirectangular projection around a point. It works across the antimeridian."""

    def __init__(self, longitude: float, latitude: float) -> None:
        self._longitude, self._latitude = longitude, latitude
        # Metres in a degree on the WGS 84 ellipsoid.
        angle = math.radians(latitude)
        self._east = 111_412.84 * math.cos(angle) - 93.5 * math.cos(3 * angle)
        self._north = 111_132.92 - 559.82 * math.cos(2 * angle)

    def __call__(self, line: Line) -> Line:
        return [
            (_wrap_degrees(x - self._longitude) * self._east, (self._latitude - y) * self._north)
            for x, y in line
        ]

    def corner_at(self, x: float, y: float) -> Corner:
        longitude = _wrap_degrees(self._longitude + x / self._east)
        latitude = self._latitude - y / self._north
        return Corner(
            round(longitude, 6), round(latitude, 6), round(self._east), round(self._north)
        )


def flatten(
    footprints: Sequence[Footprint], streets: Sequence[Line], faults: Faults, notes: Notes
) -> FlatMap:
    project = Projection(*_middle(footprints))
    shapes = [
        (shape, each)
        for each in _near(footprints, project, faults)
        for shape in _repaired(each, faults)
    ]
    if not shapes:
        raise no_buildings(faults)
    west, north, east, south = shapely.total_bounds([shape for shape, _ in shapes])
    if max(east - west, south - north) > limits.MAX_SIDE_KM * 1000:
        raise _too_wide()
    around = shapely.box(west, north, east, south).buffer(STREET_MARGIN, join_style="mitre")
    lines = _clipped([shapely.LineString(project(line)) for line in streets], around, notes)
    west, north, east, south = shapely.total_bounds([*lines, shapely.box(west, north, east, south)])
    corner = (west - BORDER, north - BORDER)
    moved = shapely.transform([shape for shape, _ in shapes], lambda points: points - corner)
    buildings = [
        Building(_centre(shape), shape, each.use, each.floors)
        for shape, (_, each) in zip(shapely.normalize(moved), shapes, strict=True)
    ]
    roads = [rounded(line) for line in shapely.transform(lines, lambda points: points - corner)]
    if short := sum(len(road) < 2 for road in roads):
        notes.skipped(f"Streets too short to draw in whole metres: {short:,}.")
    return FlatMap(
        corner=project.corner_at(*corner),
        width=round(east - west) + 2 * BORDER,
        height=round(south - north) + 2 * BORDER,
        buildings=sorted(buildings, key=lambda each: (each.centre, each.shape.area)),
        roads=sorted(road for road in roads if len(road) > 1),
    )


def no_buildings(faults: Faults) -> BadInput:
    found = "".join(f" Left out: {kind} ({count:,})." for kind, count in faults.dropped.items())
    return BadInput(
        f"{BUILDINGS_FILE} has no usable building. It needs polygons, or ways tagged building."
        + found
    )


def rounded(line: BaseGeometry) -> list[Point]:
    points = [(round(x), round(y)) for x, y in shapely.get_coordinates(line).tolist()]
    return [point for point, _ in groupby(points)]


def outline_of(shape: shapely.Polygon) -> Outline:
    """The first corner is not repeated. What is too small for whole metres becomes a square."""
    corners = rounded(shape.simplify(TOLERANCE))[:-1]
    if len(set(corners)) < 3:
        x, y = _centre(shape)
        corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
    return [number for corner in corners for number in corner]


def simplified(points: Sequence[Point]) -> Outline:
    return [n for point in rounded(shapely.LineString(points).simplify(TOLERANCE)) for n in point]


def _wrap_degrees(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def _centre(shape: shapely.Polygon) -> Point:
    centre = shape.centroid
    return rounded(centre if shape.contains(centre) else shape.point_on_surface())[0]


def _middle(footprints: Sequence[Footprint]) -> Position:
    """Take the median position, so that an outlier does not move it."""
    corners = [min(each.rings[0]) for each in footprints]
    latitude = median_low(y for _, y in corners)
    if abs(latitude) > limits.MAX_LATITUDE:
        raise BadInput(
            f"{BUILDINGS_FILE} lies at latitude {latitude:.1f}, beyond the limit of "
            f"{limits.MAX_LATITUDE}. Are longitude and latitude swapped? Longitude comes first."
        )
    return median_low(_wrap_degrees(x) for x, _ in corners), latitude


def _near(footprints: Sequence[Footprint], project: Projection, faults: Faults) -> list[Footprint]:
    flat = (each._replace(rings=list(map(project, each.rings))) for each in footprints)
    reach = limits.MAX_SIDE_KM * 1000
    near = [
        each
        for each in flat
        if all(abs(x) <= reach and abs(y) <= reach for ring in each.rings for x, y in ring)
    ]
    if outliers := len(footprints) - len(near):
        if outliers > max(1, MAX_OUTLIER_SHARE * len(footprints)) or outliers >= len(near):
            raise _too_wide()
        faults.dropped[f"buildings over {limits.MAX_SIDE_KM} km from the rest"] += outliers
    return near


def _too_wide() -> BadInput:
    return BadInput(f"{BUILDINGS_FILE} spans over {limits.MAX_SIDE_KM} km. Cut out one district.")


def _repaired(footprint: Footprint, faults: Faults) -> list[shapely.Polygon]:
    """Return a valid polygon for each separate part of the footprint."""
    shapes, flaw = [], footprint.flaw
    for ring in footprint.rings:
        shape = shapely.Polygon(ring if len(set(ring)) >= 3 else None)
        if shape.area > limits.MAX_BUILDING_HECTARES * 10_000:
            faults.dropped[f"outlines of over {limits.MAX_BUILDING_HECTARES} hectares"] += 1
            return []
        if not shape.is_valid:
            if corners_in(ring) > limits.MAX_POINTS_TO_REPAIR:
                faults.dropped["long outlines that cross themselves"] += 1
                return []
            flaw = flaw or "outlines that cross themselves"
            valid = shapely.make_valid(shape, method="structure", keep_collapsed=False)
            shape = max(shapely.get_parts(valid), key=shapely.area, default=shapely.Polygon())
        if shape.area >= MIN_AREA:
            shapes.append(shape)
        else:
            flaw = flaw or "buildings with a part of no area"
    if not shapes:
        faults.dropped["outlines with no area"] += 1
    elif flaw:
        faults.repaired[flaw] += 1
    if len(shapes) > 1:
        shapes = list(shapely.get_parts(shapely.union_all(shapes, grid_size=0.001)))
    return [shapely.Polygon(shape.exterior) if shape.interiors else shape for shape in shapes]


def _clipped(
    lines: list[shapely.LineString], around: shapely.Polygon, notes: Notes
) -> list[shapely.LineString]:
    clipped = shapely.clip_by_rect(lines, *around.bounds)
    if outside := sum(shapely.is_empty(clipped)):
        notes.skipped(f"Streets over {STREET_MARGIN} m beyond the buildings: {outside:,}.")
    return [line for line in shapely.get_parts(clipped) if not line.is_empty]
