"""Names, as summaries give them."""

import re
from collections.abc import Sequence

# A line may be called Red-N, but North and 10 E are left as they are.
_DIRECTION = re.compile(
    r"(?<=\w)([-_][NSEW]|[-_ ][NSEW]B|[-_ (]+(?i:(north|south|east|west|in|out) ?bound)\)?)$"
)


def listing(items: Sequence[str], conjunction: str = "and", most: int = 4) -> str:
    shown = [*items[: most - 1], f"{len(items) - most + 1} more"] if len(items) > most else items
    return f" {conjunction} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def without_direction(sign: str) -> str:
    """Yellow-N and Yellow-S are both Yellow."""
    return _DIRECTION.sub("", sign)


def scaled_note(hour_share: float | None) -> str:
    if hour_share is None:
        return ""
    return (
        f" Demand is scaled to {hour_share * 100:g}% of a whole day's, so it has no peak direction."
    )
