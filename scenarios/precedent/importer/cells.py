"""A desk's counts and delays, within their limits."""

import re

from forkyard.kit.tables import cells, times
from forkyard.kit.wording import quoted
from scenarios.precedent.schema.dataset import MAX_DELAY, MAX_PASSENGERS


def people(text: str) -> int:
    count = cells.as_whole(re.sub(r" ?(pax|passengers?|seats?)$", "", text.lower()))
    if count is None or not 0 <= count <= MAX_PASSENGERS:
        raise ValueError(f"{quoted(text)} is not a whole number from 0 to {MAX_PASSENGERS}")
    return count


def delay(text: str, in_hours: bool) -> int:
    minutes = times.duration(text, in_hours=in_hours)
    if minutes < 0:
        raise ValueError(f"{quoted(text)} is early, not a delay")
    if minutes > MAX_DELAY:
        raise ValueError(f"{quoted(text)} is over the limit of {MAX_DELAY // 60} hours")
    return minutes
