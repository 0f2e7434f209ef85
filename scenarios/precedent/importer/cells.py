"""Counts, durations and times, as desks type them and spreadsheets save them.

Each raises ValueError with words for a person.
"""

import re
from contextlib import suppress
from datetime import date, timedelta
from time import strptime
from typing import NamedTuple

from forkyard.kit.wording import quoted
from scenarios.precedent.schema.dataset import A_DAY, LAST_MINUTE, MAX_DELAY, MAX_PASSENGERS

_DAY_ZERO = date(1899, 12, 30)
"""A spreadsheet counts its days from this date."""
_WHOLE = re.compile(r"\+?(\d{1,6}|[1-9]\d{0,2}[,. ']\d{3})(?:[.,]0{1,2})?")
_NUMBER = r"\d{1,6}(?:[.,]\d+)?"
_SPAN = re.compile(r"(?:(\d) days?, |1900-01-0(\d) )?(\d{1,3}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?")
_UNITS = re.compile(
    rf"(?:pt)?(?:({_NUMBER}) ?(?:h|hrs?|hours?)\.? ?)?(?:(\d{{1,5}}) ?(?:m|mins?|minutes?)?\.?)?"
)
_TIME = re.compile(
    r"(?:(?P<day>.*?\d),?[ t])??(?P<hours>\d{1,2})(?:[:.h]?(?P<minutes>[0-5]\d)|(?= ?[ap]))"
    r"(?::[0-5]\d(?:[.,]\d+)?)? ?(?:(?P<half>[ap])\.?m\.?)? ?"
    r"(?P<zone>z|utc|gmt|[-+][01]\d:?[0-5]\d)? ?(?:\(?\+(?P<later>[12])\)?)?"
)
_PLAIN_DATES = "%Y %m %d", "%Y%m%d", "%d %b %Y", "%d %b %y", "%d %B %Y", "%b %d %Y", "%B %d %Y"


class Moment(NamedTuple):
    minutes: int
    day: str = ""
    """The date as it was written, or empty."""
    zoned: bool = False


def _whole(text: str) -> int | None:
    if re.fullmatch(r"\d(\.\d+)?e\+?0?\d", text) and float(text).is_integer():
        return int(float(text))
    match = _WHOLE.fullmatch(text)
    return int(re.sub(r"\D", "", match[1])) if match else None


def people(text: str) -> int:
    count = _whole(re.sub(r" ?(pax|passengers?|seats?)$", "", text.lower()))
    if count is None or count > MAX_PASSENGERS:
        raise ValueError(f"{quoted(text)} is not a whole number from 0 to {MAX_PASSENGERS}")
    return count


def duration(text: str, in_hours: bool = False) -> int:
    """Parse a delay into minutes. With `in_hours`, a bare number is hours."""
    plain = text.lower().removeprefix("+")
    if in_hours and re.fullmatch(_NUMBER, plain):
        plain += "h"
    if re.fullmatch(r"0[1-9]\d\d", plain):
        both = f"{int(plain)} or {plain[:2]}:{plain[2:]}"
        raise ValueError(f"{quoted(text)} could be minutes, or hours and minutes. Write {both}")
    minutes = _whole(plain)
    if span := _SPAN.fullmatch(plain):
        days, hours, seconds = int(span[1] or span[2] or 0), int(span[3]), int(span[5] or 0)
        minutes = days * A_DAY + hours * 60 + int(span[4]) + (seconds >= 30)
    elif minutes is None and (units := _UNITS.fullmatch(plain)) and any(units.groups()):
        minutes = round(60 * float((units[1] or "0").replace(",", "."))) + int(units[2] or 0)
    if minutes is None:
        raise ValueError(f"{quoted(text)} is not a delay, such as 95, 1:35 or 1h 35m")
    if minutes > MAX_DELAY:
        raise ValueError(f"{quoted(text)} is over the limit of {MAX_DELAY // 60} hours")
    return minutes


def moment(text: str) -> Moment:
    found = _moment(text.lower())
    if found is None or found.minutes > LAST_MINUTE:
        raise ValueError(f"{quoted(text)} is not a time, such as 14:05, or 06:30+1 for next day")
    return found


def _moment(text: str) -> Moment | None:
    # A cell that lost its format holds days. 0.25 is left out: it may be 25 past midnight.
    if serial := re.fullmatch(r"(0|[3-6]\d{4})[.,](\d+)", text):
        minutes, days = round(float(f"0.{serial[2]}") * A_DAY), int(serial[1])
        day = str(_DAY_ZERO + timedelta(days)) if days else ""
        return Moment(minutes, day) if days or len(serial[2]) != 2 else None
    if (span := _SPAN.fullmatch(text)) and (span[1] or span[2]):
        return Moment(int(span[1] or span[2]) * A_DAY + int(span[3]) * 60 + int(span[4]))
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):  # How a workbook gives a midnight.
        return Moment(0, text)
    if not (match := _TIME.fullmatch(re.sub(r"^(\d{3,4})[.,]0+$", r"\1", text))):
        return None
    hours, day = int(match["hours"]), match["day"] or ""
    if match["half"]:
        if hours > 12:
            return None
        hours = hours % 12 + 12 * (match["half"] == "p")
    minutes = hours * 60 + int(match["minutes"] or 0) + A_DAY * int(match["later"] or 0)
    return Moment(minutes, "" if day.startswith("1899-") else day, bool(match["zone"]))


def day_of(text: str, day_first: bool) -> date | None:
    order = "%d %m" if day_first else "%m %d"
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"[ tT]00:00(:00)?$", "", text)))
    for form in (f"{order} %y", f"{order} %Y", *_PLAIN_DATES):
        with suppress(ValueError):
            return date(*strptime(words, form)[:3])
    return None
