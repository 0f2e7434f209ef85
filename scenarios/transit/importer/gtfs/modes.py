"""Route types, basic and extended, by the mode that they belong to."""

from collections.abc import Iterable
from typing import NamedTuple

from forkyard.kit import BadInput


class Mode(NamedTuple):
    basic: int | None
    extended: Iterable[int]
    riders: int
    """A planning load for one vehicle or train."""


MODES = {
    "tram": Mode(0, range(900, 1000), 250),
    "metro": Mode(1, [*range(400, 405), *range(406, 700)], 1200),
    "train": Mode(2, [*range(100, 200), *range(300, 400)], 800),
    "bus": Mode(3, [*range(200, 300), *range(700, 800)], 70),
    "ferry": Mode(4, [*range(1000, 1100), *range(1200, 1300)], 300),
    "cable-tram": Mode(5, [1701], 60),
    "lift": Mode(6, range(1300, 1400), 30),
    "funicular": Mode(7, range(1400, 1500), 80),
    "trolleybus": Mode(11, range(800, 900), 80),
    "monorail": Mode(12, [405], 400),
    "other": Mode(None, [], 50),
}
RAIL = ["tram", "metro", "train", "monorail"]
_GROUPS = {
    "rail": RAIL,
    "subway": ["metro"],
    "all": list(MODES),
} | {name: [name] for name in MODES}
_MODE_OF = {kind: name for name, mode in MODES.items() for kind in (mode.basic, *mode.extended)}
MAX_ROUTE_TYPE = 9999


def mode_of(route_type: int) -> str:
    return _MODE_OF.get(route_type, "other")


def route_types(wanted: Iterable[str]) -> set[int]:
    """Expand modes into route types. A name or a basic type includes its extended types."""
    modes, types = set(), set()
    for word in map(str.lower, wanted):
        if word in _GROUPS:
            modes.update(_GROUPS[word])
        elif not word.isdecimal() or int(word) > MAX_ROUTE_TYPE:
            known = ", ".join(_GROUPS)
            raise BadInput(f"“{word}” is not a mode. Give a GTFS route type, or one of: {known}.")
        elif MODES[mode_of(int(word))].basic == int(word):
            modes.add(mode_of(int(word)))
        else:
            types.add(int(word))
    return types | {kind for kind in range(MAX_ROUTE_TYPE + 1) if mode_of(kind) in modes}
