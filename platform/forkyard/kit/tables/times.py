"""Dates, times of day and durations, as people type them and programs save them.

A parser raises ValueError, with words for the user.
"""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

from forkyard.kit.tables.cells import as_whole
from forkyard.kit.wording import quoted

A_DAY = 1440
MAX_CHARACTERS = 60
MAX_HOUR = 71
YEARS = range(1950, 2200)

# A spreadsheet counts its days from this date, and shows the count once a cell loses its format.
_DAY_ZERO = date(1899, 12, 30)
_SERIAL = re.compile(r"(0|[3-6]\d{4})(?:[.,](\d+))?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?\d", re.ASCII)
_YEAR_FIRST = re.compile(r"(\D+ )?\d{4}", re.ASCII)
_NUMBER = r"\d{1,6}(?:[.,]\d+)?"
_SPAN = re.compile(r"(?:(\d) days?, |1900-01-0(\d) )?(\d{1,3}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?")
_UNITS = re.compile(
    rf"(?:pt)?(?:({_NUMBER}) ?(?:h|hrs?|hours?)\.? ?)?(?:(\d{{1,5}}) ?(?:m|mins?|minutes?)?\.?)?"
)
_TIME = re.compile(
    r"(?:(?P<day>.*?\d),?(?: +| at |t))??"
    r"(?P<hours>\d{1,2})(?:[:.h]?(?P<minutes>[0-5]\d)|(?= ?[ap]))"
    r"(?::[0-5]\d(?:[.,]\d+)?)? ?(?:(?P<half>[ap])\.? ?m\.?)? ?"
    r"(?:(?P<utc>z|utc|gmt)|(?P<sign>[-+])(?P<zone>[01]\d)(?::?(?P<part>[0-5]\d))?)?"
    r" ?(?:\(?\+(?P<later>[12])\)?)?",
    re.ASCII,
)


class Moment(NamedTuple):
    minutes: int
    """From midnight. 24:00 is the midnight that ends the day."""
    day: str = ""
    """The date as it was written, for `day_of`; or blank."""
    offset: int | None = None
    """Minutes ahead of UTC, if the cell says."""


def moment(text: str, *, hhmm: bool = False) -> Moment:
    """Parse a time, perhaps with a date. In a column that is `hhmm`, 40 is 00:40."""
    if (found := as_moment(text, hhmm=hhmm)) is None:
        raise ValueError(f"{quoted(text)} is not a time, such as 14:05, or 06:30+1 for next day")
    return found


def are_hhmm(texts: Iterable[str]) -> bool:
    """Whether a column has times as numbers, such as 1405, which lose their leading zeros."""
    return any((as_whole(text) or 0) in range(100, 2401) for text in texts)


@lru_cache(maxsize=8192)
def as_moment(text: str, *, hhmm: bool = False) -> Moment | None:
    text = text.lower()
    if len(text) > MAX_CHARACTERS:
        return None
    if (number := as_whole(text)) is not None and (hhmm or number >= 100):
        text = f"{number:04}"
    # 0.25 is left out: it may be 25 past midnight.
    elif (serial := _SERIAL.fullmatch(text)) and serial[2]:
        minutes, day = round(float(f"0.{serial[2]}") * A_DAY), serial[1].lstrip("0")
        return Moment(minutes, day) if day or len(serial[2]) != 2 else None
    if (span := _SPAN.fullmatch(text)) and (span[1] or span[2]):
        return Moment(int(span[1] or span[2]) * A_DAY + int(span[3]) * 60 + int(span[4]))
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):  # How a workbook gives a midnight.
        return Moment(0, text)
    if not (match := _TIME.fullmatch(text)):
        return None
    hours, day = int(match["hours"]), match["day"] or ""
    if hours > (12 if match["half"] else MAX_HOUR):
        return None
    if day and not day.startswith("1899-") and _date(day, False) is None:
        return None
    if match["half"]:
        hours = hours % 12 + 12 * (match["half"] == "p")
    offset = 0 if match["utc"] else None
    if match["sign"]:
        offset = int(f"{match['sign']}1") * (int(match["zone"]) * 60 + int(match["part"] or 0))
    minutes = hours * 60 + int(match["minutes"] or 0) + A_DAY * int(match["later"] or 0)
    return Moment(minutes, "" if day.startswith("1899-") else day, offset)


def day_of(text: str, day_first: bool) -> date:
    if (found := as_day(text, day_first)) is None:
        raise ValueError(f"{quoted(text)} is not a date, such as 2026-03-14")
    return found


def as_day(text: str, day_first: bool) -> date | None:
    """Parse a date, and ignore any time that follows it."""
    timed = as_moment(text)
    return _date(timed.day if timed else text, day_first)


@lru_cache(maxsize=8192)
def _date(text: str, day_first: bool) -> date | None:
    if serial := _SERIAL.fullmatch(text):
        return _DAY_ZERO + timedelta(int(serial[1])) if int(serial[1]) else None
    # dateutil would turn even 2026-03-04 round, and it fills in whatever a date lacks.
    day_first = day_first and not _YEAR_FIRST.match(text)
    with suppress(ValueError, ArithmeticError):
        one, other = (
            parser.parse(text[:MAX_CHARACTERS], default=default, dayfirst=day_first, ignoretz=True)
            for default in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
        )
        if one == other and one.year in YEARS and len(text) <= MAX_CHARACTERS:
            return one.date()
    return None


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Tell a column's order from dates such as 25/03/2026. None means that it has no such date."""
    votes = Counter[bool]()
    for match in filter(None, map(_YEAR_LAST.match, texts)):
        if match[2] == "." or int(match[1]) > 12:
            votes[True] += 1
        elif int(match[3]) > 12:
            votes[False] += 1
    return votes[True] > votes[False] if votes else None


def readings(text: str) -> set[date]:
    """The dates that a cell could mean: none, one, or two as for 01/02/2026."""
    return {day for day_first in (False, True) if (day := as_day(text, day_first))}


def duration(text: str, *, in_hours: bool = False) -> int:
    """Parse a length of time into minutes. With `in_hours`, a bare number is hours."""
    plain = text.lower().removeprefix("+")
    if in_hours and re.fullmatch(_NUMBER, plain):
        plain += "h"
    if re.fullmatch(r"0[1-9]\d\d", plain):
        both = f"{int(plain)} or {plain[:2]}:{plain[2:]}"
        raise ValueError(f"{quoted(text)} could be minutes, or hours and minutes. Write {both}")
    if (minutes := as_whole(plain)) is not None:
        return minutes
    sign, plain = (-1, plain[1:]) if plain.startswith(("-", "\u2212")) else (1, plain)
    if span := _SPAN.fullmatch(plain):
        days, hours, seconds = int(span[1] or span[2] or 0), int(span[3]), int(span[5] or 0)
        return sign * (days * A_DAY + hours * 60 + int(span[4]) + (seconds >= 30))
    if (units := _UNITS.fullmatch(plain)) and any(units.groups()):
        return sign * (round(60 * float((units[1] or "0").replace(",", "."))) + int(units[2] or 0))
    raise ValueError(f"{quoted(text)} is not a duration, such as 95, 1:35 or 1h 35m")
