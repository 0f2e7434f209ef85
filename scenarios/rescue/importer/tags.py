"""What OpenStreetMap's tags, or a feature's properties, say. No text of theirs is kept."""

import re
from collections.abc import Mapping
from typing import Any

Tags = Mapping[str, Any]

UNKNOWN_USE = "building"
METRES_A_FLOOR = 3
MAX_FLOORS = 200

_USES = {
    "house": "house detached semidetached_house bungalow terrace cabin hut farm",
    "apartments": "apartments dormitory",
    "residential": "residential",
    "school": "school college university",
    "kindergarten": "kindergarten childcare",
    "hospital": "hospital clinic doctors nursing_home",
    "shop": "retail shop supermarket kiosk marketplace pharmacy",
    "restaurant": "restaurant cafe fast_food",
    "offices": "office commercial bank",
    "hotel": "hotel hostel guest_house",
    "factory": "industrial factory manufacture",
    "warehouse": "warehouse hangar barn",
    "place of worship": "place_of_worship church chapel cathedral mosque temple synagogue shrine",
    "public building": "public civic government townhall library community_centre police",
    "station": "train_station transportation fire_station",
    "outbuilding": "garage garages shed roof carport service greenhouse",
}
_USE_OF = {value: use for use, values in _USES.items() for value in values.split()}
_OSM_BUILDINGS = {"yes", "house", "residential", "apartments"}
_FLOOR_KEYS = ("building:levels", "building_levels", "levels", "floors", "num_floors")
_NO = ("no", "false", "0")
_COMMON_HIGHWAYS = {"residential", "service", "unclassified", "tertiary", "secondary", "primary"}
_NOT_TRAVELLED = {*_NO, "construction", "proposed", "abandoned", "razed", "platform", "elevator"}
_OTHER_THINGS = (
    *("aeroway", "barrier", "boundary", "highway", "landuse", "leisure", "natural", "place"),
    *("power", "railway", "route", "waterway", "building:part"),
)
_NUMBER = re.compile(r"\d{1,4}(?:[.,]\d+)?", re.ASCII)


def is_building(tags: Tags) -> bool:
    return _text(tags, "building") not in ("", *_NO)


def is_street(tags: Tags) -> bool:
    return not _NOT_TRAVELLED.issuperset(_texts(tags, "highway"))


def is_osm_building(tags: Tags) -> bool:
    """Other maps may have a column of the same name, and fill it for only a few."""
    return _text(tags, "building") in _OSM_BUILDINGS


def is_osm_street(tags: Tags) -> bool:
    return not _COMMON_HIGHWAYS.isdisjoint(_texts(tags, "highway"))


def is_something_else(tags: Tags) -> bool:
    """Whether an untagged polygon or line is marked as neither a building nor a street."""
    return (
        _text(tags, "building") in _NO
        or _text(tags, "amenity") == "parking"
        or any(_text(tags, key) for key in _OTHER_THINGS)
    )


def use_of(tags: Tags) -> str:
    values = (_text(tags, key) for key in ("amenity", "tourism", "building"))
    otherwise = "shop" if _text(tags, "shop") else UNKNOWN_USE
    return next((_USE_OF[value] for value in values if value in _USE_OF), otherwise)


def floors_of(tags: Tags) -> int | None:
    for key in (*_FLOOR_KEYS, "height", "height_m"):
        text = _text(tags, key)
        if found := _NUMBER.match(text):
            number = float(found[0].replace(",", "."))
            if key.startswith("height"):
                number *= (0.3048 if "ft" in text or "'" in text else 1) / METRES_A_FLOOR
            if 0 < number <= MAX_FLOORS:
                return max(1, round(number))
    return None


def _text(tags: Tags, key: str) -> str:
    return next(iter(_texts(tags, key)), "")


def _texts(tags: Tags, key: str) -> list[str]:
    """OSMnx gives a list where it has merged ways whose values differ."""
    value = tags.get(key)
    values = value if isinstance(value, list) else [value]
    texts = (str(each).strip().lower() for each in values if isinstance(each, str | int | float))
    return list(filter(None, texts))
