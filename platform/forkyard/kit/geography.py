"""Features: what a scenario puts on a map outside the site, as GeoJSON (RFC 7946)."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal

from pydantic import Field

from forkyard.kit.models import Data

Position = tuple[float, float]
"""Longitude and latitude, on WGS 84."""
Property = str | int | float | bool | None


class Geometry(Data):
    type: Literal["Point", "LineString", "Polygon"]
    coordinates: Sequence[Any]


class Feature(Data):
    type: Literal["Feature"] = "Feature"
    geometry: Geometry
    properties: dict[str, Property] = Field(description="`kind` says what it is.")

    @classmethod
    def point(cls, kind: str, at: Position, /, **properties: Property) -> "Feature":
        return cls._of(kind, Geometry(type="Point", coordinates=at), properties)

    @classmethod
    def line(cls, kind: str, way: Sequence[Position], /, **properties: Property) -> "Feature":
        return cls._of(kind, Geometry(type="LineString", coordinates=way), properties)

    @classmethod
    def area(cls, kind: str, corners: Sequence[Position], /, **properties: Property) -> "Feature":
        """The corners may go either way round, and the first is not repeated."""
        ring = [*corners, corners[0]]
        if sum((x2 - x1) * (y2 + y1) for (x1, y1), (x2, y2) in pairwise(ring)) > 0:
            ring.reverse()
        return cls._of(kind, Geometry(type="Polygon", coordinates=[ring]), properties)

    @classmethod
    def _of(cls, kind: str, geometry: Geometry, properties: dict[str, Property]) -> "Feature":
        return cls(geometry=geometry, properties={"kind": kind, **properties})
