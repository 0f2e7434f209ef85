"""Estimates how long a flight takes."""

from math import asin, cos, radians, sin, sqrt

EARTH_KM = 6371
TAXI_MINUTES = 30
KM_A_MINUTE = 13

Position = tuple[float, float]


def block_minutes(a: Position, b: Position) -> int:
    """Return the time from gate to gate, in the five-minute steps of a timetable."""
    north, east = (radians(b[axis] - a[axis]) / 2 for axis in (0, 1))
    haversine = sin(north) ** 2 + cos(radians(a[0])) * cos(radians(b[0])) * sin(east) ** 2
    kilometres = 2 * EARTH_KM * asin(sqrt(haversine))
    return TAXI_MINUTES + 5 * round(kilometres / KM_A_MINUTE / 5)
