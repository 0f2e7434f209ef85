"""Downloads an area's buildings and streets from OpenStreetMap, through Overpass."""

import json
import math
import re
from pathlib import Path
from typing import NamedTuple

from forkyard.kit import BadInput, Fetched, Progress
from forkyard.kit.downloads import DownloadFailed, download
from scenarios.rescue.importer import limits
from scenarios.rescue.importer.osm import check_remark

SERVER = "https://overpass-api.de"
BUSY_SECONDS = 30
"""Overpass's operators ask for this pause after a refusal."""
QUERY_SECONDS = 100
"""This is less than a download waits, so that Overpass can say why it gave up."""
KM_A_DEGREE = 111.2

_ORDER = "WEST,SOUTH,EAST,NORTH in degrees, longitude first, such as 85.30,27.70,85.32,27.71"


class Area(NamedTuple):
    name: str
    title: str
    west: float
    south: float
    east: float
    north: float


LAJPAT_NAGAR = Area("lajpat-nagar", "Lajpat Nagar, New Delhi", 77.233, 28.561, 77.251, 28.577)


def fetch(area: Area, folder: Path, mirror: str | None, progress: Progress) -> Fetched:
    server = (mirror or SERVER).removesuffix("/interpreter").removesuffix("/api")
    url, path = f"{server}/api/interpreter", folder / f"{area.name}.json"
    progress(f"Asking Overpass for {area.title}", 0)
    download(
        url,
        path,
        {"data": _query(area)},
        lambda news: progress(f"Downloading the map: {news}", 0.5),
        busy_seconds=BUSY_SECONDS,
    )
    _check_answer(path, url)
    return Fetched({"buildings": path}, {"title": area.title}, area.name)


def parse_area(bbox: str) -> Area:
    typed = bbox.replace("\N{MINUS SIGN}", "-").strip("[]() \n")
    try:
        west, south, east, north = map(float, re.split(r"\s*[,;]\s*|\s+", typed))
    except ValueError:
        raise BadInput(f"--bbox takes four numbers: {_ORDER}.") from None
    most = limits.MAX_LATITUDE
    if not (-180 <= west < east <= 180 and -most <= south < north <= most):
        raise BadInput(
            f"--bbox needs west less than east, within ±180, and south less than north, within "
            f"±{most}. It takes {_ORDER}."
        )
    longitude, latitude = (west + east) / 2, (south + north) / 2
    width = (east - west) * KM_A_DEGREE * math.cos(math.radians(latitude))
    height = (north - south) * KM_A_DEGREE
    if width * height > limits.MAX_DOWNLOAD_KM2 or max(width, height) > limits.MAX_SIDE_KM:
        raise BadInput(
            f"--bbox is {width:,.1f} by {height:,.1f} km. The limit is {limits.MAX_DOWNLOAD_KM2} "
            f"km², and {limits.MAX_SIDE_KM} km a side. For more, import an extract."
        )
    title = f"The district at {_degrees(latitude, 'NS')}, {_degrees(longitude, 'EW')}"
    return Area("osm", title, west, south, east, north)


def _degrees(angle: float, sides: str) -> str:
    return f"{abs(angle):.3f}° {sides[angle < 0]}"


def _query(area: Area) -> str:
    # Overpass puts latitude first.
    box = ",".join(f"{each:.7f}" for each in (area.south, area.west, area.north, area.east))
    wanted = "way[building]", "relation[building][type=multipolygon]", "way[highway]"
    union = "".join(f"{each}({box});" for each in wanted)
    return f"[out:json][timeout:{QUERY_SECONDS}];({union});out geom;"


def _check_answer(path: Path, url: str) -> None:
    """Overpass answers 200 before it knows whether the query will succeed."""
    try:
        answer = json.loads(path.read_bytes())
        found = any("building" in each.get("tags", ()) for each in answer["elements"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise DownloadFailed(f"{url} did not answer with a map. Try again later.") from None
    check_remark(answer.get("remark"), "The download")
    if not found:
        raise BadInput(f"OpenStreetMap has no building in that area. --bbox takes {_ORDER}.")
