"""Parses dates, times and numbers, as BTS, its republications and spreadsheets write them.

Each parser raises ValueError with a message for the user.
"""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from forkyard.kit.wording import quoted

BLANKS = {"", "NA", "N/A", "NAN", "NULL", "NONE", "-", "\\N"}
_DATE = re.compile(r"(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})(?:[T ]+|$)", re.ASCII)
_TIME = re.compile(
    r"(?P<hours>\d{1,2}):(?P<minutes>[0-5]\d)(:[0-5]\d([.,]\d+)?)?\s*(?P<half>[AP])?(?(half)\.?M\.?)"
    r"\s*((?P<utc>Z|UTC)|(?P<sign>[-+])(?P<zone>[01]\d):?(?P<part>[0-5]\d)|\+(?P<days>[12]))?",
    re.ASCII,
)
_WHOLE = re.compile(r"([-+]?)(\d{1,6}|\d{1,3}[, \xa0]\d{3})([.,]0{1,2})?", re.ASCII)


class Moment(NamedTuple):
    minutes: int
    """From midnight; 2400 is the midnight that ends the day."""
    day: date | None = None
    offset: int | None = None
    """Minutes ahead of UTC, if the cell gives an offset."""


def whole(text: str) -> int:
    if not (match := _WHOLE.fullmatch(text.replace("\u2212", "-"))):
        raise ValueError(f"{quoted(text)} is not a whole number")
    return int(match[1] + re.sub(r"\D", "", match[2]))


def flag(text: str) -> bool:
    if text.upper() in ("", "FALSE", "NO", "N"):
        return False
    return text.upper() in ("TRUE", "YES", "Y") or bool(whole(text))


def is_day_first(text: str) -> bool | None:
    """Tell whether the day comes first. Return None if that is unclear or the year does."""
    match = _DATE.match(text)
    if not match or len(match[1]) == 4:
        return None
    return True if match[2] == "." or int(match[1]) > 12 else False if int(match[3]) > 12 else None


@lru_cache(maxsize=4096)
def day_of(text: str, day_first: bool) -> date:
    try:
        if re.fullmatch(r"\d{8}", text, re.ASCII):
            found = date.fromisoformat(text)
        elif not (match := _DATE.match(text)):
            raise ValueError
        else:
            a, b, c = int(match[1]), int(match[3]), int(match[4])
            year = c if c > 99 else c + (1900 if c > 86 else 2000)
            parts = (a, b, c) if len(match[1]) == 4 else (year, b, a) if day_first else (year, a, b)
            found = date(*parts)
        if 1950 <= found.year < 2200:
            return found
    except ValueError:
        pass
    raise ValueError(f"{quoted(text)} is not a date, such as 2015-01-02")


def has_date(text: str) -> bool:
    return _DATE.match(text) is not None


@lru_cache(maxsize=8192)
def moment(text: str, day_first: bool) -> Moment:
    refusal = ValueError(f"{quoted(text)} is not a time, such as 0530 or 05:30")
    if _WHOLE.fullmatch(text):
        hours, minutes = divmod(whole(text), 100)
        if minutes > 59 or not 0 <= hours * 60 + minutes <= 1440:
            raise refusal
        return Moment(hours * 60 + minutes)
    dated = _DATE.match(text)
    if not (match := _TIME.fullmatch(text[dated.end() if dated else 0 :].upper().strip())):
        raise refusal
    hours = int(match["hours"])
    if hours > (12 if match["half"] else 47):
        raise refusal
    if match["half"]:
        hours = hours % 12 + 12 * (match["half"] == "P")
    offset = 0 if match["utc"] else None
    if match["sign"]:
        offset = int(f"{match['sign']}1") * (int(match["zone"]) * 60 + int(match["part"]))
    minutes = hours * 60 + int(match["minutes"]) + 1440 * int(match["days"] or 0)
    return Moment(minutes, day_of(text, day_first) if dated else None, offset)
