"""Airports' names, positions and time zones, from airportsdata."""

from datetime import tzinfo
from functools import cache
from zoneinfo import ZoneInfo

import airportsdata

from scenarios.airline.schema.dataset import Airport

CREDIT = "Airports are from airportsdata (MIT licence)."


@cache
def _by_code() -> dict[str, airportsdata.Airport]:
    by_icao = airportsdata.load("ICAO")
    return by_icao | {each["iata"]: each for each in by_icao.values() if each["iata"]}


def airport(code: str) -> Airport:
    if (known := _by_code().get(code)) is None:
        return Airport(code, code, None, None)
    name = known["city"] or known["name"]
    return Airport(code, name, round(known["lat"], 4), round(known["lon"], 4))


def zone_at(code: str) -> tzinfo | None:
    known = _by_code().get(code)
    return ZoneInfo(known["tz"]) if known and known["tz"] else None
