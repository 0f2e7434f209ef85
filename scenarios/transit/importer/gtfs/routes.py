"""A feed's routes."""

import re
from typing import NamedTuple

from scenarios.transit.importer.gtfs.feed import Faults, Feed, one_line
from scenarios.transit.importer.gtfs.modes import MAX_ROUTE_TYPE

_COLOR = re.compile(r"#?([0-9A-Fa-f]{6})")


class Line(NamedTuple):
    label: str
    name: str
    color: str
    """#RRGGBB, or blank."""
    text_color: str
    route_type: int
    agency: str
    aliases: tuple[str, ...] = ()
    """The ids, signs and names of the routes that were joined into it."""


def read_lines(feed: Feed) -> tuple[dict[str, Line], Faults]:
    optional = "route_short_name route_long_name route_color route_text_color agency_id"
    table = feed.table("routes.txt", "route_id route_type", optional)
    lines, faults = dict[str, Line](), Faults()
    for key, kind, short, long, color, text_color, agency in table:
        with table.deferring(faults, key):
            label = one_line(short) or one_line(long) or key
            route_type = table.whole("route_type", kind, 0, MAX_ROUTE_TYPE)
            colors = _color(color), _color(text_color)
            line = Line(label, one_line(long) or label, *colors, route_type, agency)
            table.define("route_id", key, line, lines)
    return {key: line for key, line in lines.items() if key not in faults}, faults


def _color(text: str) -> str:
    return f"#{found[1]}" if (found := _COLOR.fullmatch(text)) else ""
