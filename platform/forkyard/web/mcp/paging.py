"""Splits a result into pages that MCP clients pass on to their model whole.

The first page has the result's own shape, with its longest lists and texts shortened. Later pages
hold the rest as parts, each with the path that it continues.
"""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

MAX_CHARACTERS = 25_000
"""Every result is shorter than this, even if a client escapes it to ASCII and adds spaces."""
TRUNCATED = "truncated"
EVIDENCE = "queries"

_CUTS_ROOM = 1500
_NOTE_ROOM = 700
# With less room than this, a value is left for a later page instead of being shortened.
_MIN_ROOM = 100
# Deeper values, and those under longer keys, are sent as pieces of JSON text.
_MAX_PATH_SIZE = 500
# Items are measured in batches, which is several times faster than one by one.
_BATCH = 32

Json = dict[str, Any]
Path = tuple[str | int, ...]


class Rest(NamedTuple):
    """What is still to be sent of the list, text or object at `path`."""

    path: Path
    start: int
    value: Any
    field: str = "value"


@dataclass(frozen=True)
class Pages:
    first: Json
    later: list[list[Json]]
    """The parts of each further page."""
    cuts: list[Json]

    def first_page(self, result_id: str | None) -> Json:
        """Without an id, the rest couldn't be kept."""
        note = (
            "This is page 1: the lists and texts in `cuts` are incomplete. For more, call get_page "
            "with this result_id and a page. Don't repeat the call."
            if result_id
            else "The call succeeded, but the lists and texts in `cuts` are incomplete, and the "
            "site couldn't keep the rest. Repeat it later only if it changes nothing."
        )
        listed = _leading(self.cuts, _CUTS_ROOM)
        about: Json = {"note": note, "result_id": result_id, "pages": 1 + len(self.later)}
        about |= {"cuts": listed, "more_cuts": len(self.cuts) - len(listed)}
        return {TRUNCATED: about} | self.first


def size(value: Any) -> int:
    return len(json.dumps(value))


def paginate(whole: Json) -> Pages | None:
    """None if it fits as it is."""
    if _size_up_to(whole, MAX_CHARACTERS) < MAX_CHARACTERS:
        return None
    rests: list[Rest] = []
    room = MAX_CHARACTERS - _NOTE_ROOM - _CUTS_ROOM
    # The answer matters more than the Cypher behind it, which gets only the room that is left.
    answer = {key: value for key, value in whole.items() if key != EVIDENCE}
    first = _fit(Rest((), 0, answer), room - _MIN_ROOM, rests)
    if EVIDENCE in whole:
        left = room - size(first | {EVIDENCE: []})
        first = first | {EVIDENCE: _fit(Rest((EVIDENCE,), 0, whole[EVIDENCE]), left, rests)}
    later = list(_later_pages(deque(rests)))
    page_of: dict[Path, int] = {}
    for number, parts in enumerate(later, 2):
        for part in parts:
            page_of.setdefault(tuple(part["path"]), number)
    cuts = [
        {"path": list(path), "shown": shown, "total": shown + len(value), "page": page_of[path]}
        for path, shown, value, _ in sorted(rests, key=lambda rest: len(rest.path))
    ]
    return Pages(first, later, cuts)


def clip_error(text: str) -> str:
    """An error is long only where it quotes what was sent, so its middle is dropped."""
    if size(text) < MAX_CHARACTERS:
        return text
    kept = 900
    return f"{text[:kept]} [{len(text) - 2 * kept:,} characters left out] {text[-kept:]}"


def _later_pages(waiting: deque[Rest]) -> Iterator[list[Json]]:
    while waiting:
        parts: list[Json] = []
        room = MAX_CHARACTERS - _NOTE_ROOM
        while waiting and room > 2 * _MAX_PATH_SIZE:
            rest, rests = waiting.popleft(), list[Rest]()
            place = {"path": list(rest.path), "start": rest.start}
            overhead = size(place | {rest.field: ""}) + 2
            shown = _fit(rest, room - overhead, rests, split_first=not parts)
            if not shown and parts:
                waiting.appendleft(rest)
                break
            if not shown:
                rests = list(_first_as_text(rest))
            else:
                parts.append(place | {rest.field: shown})
                room -= overhead + size(shown)
            waiting.extendleft(reversed(rests))
        yield parts


def _first_as_text(rest: Rest) -> Iterator[Rest]:
    """For an item that is too large for a page, and can't be given a path of its own."""
    head, tail = _divided(rest.value, 1)
    yield Rest(rest.path, rest.start, json.dumps(head), "json")
    if tail:
        yield Rest(rest.path, rest.start + 1, tail)


def _fit(rest: Rest, room: int, rests: list[Rest], *, split_first: bool = True) -> Any:
    """As much of a value as fits. What is left of it is added to `rests`.

    With `split_first`, an item that doesn't fit even alone is itself shortened.
    """
    path, start, value, field = rest
    if isinstance(value, str):
        shown: Any = value[:room]
        while shown and (used := size(shown)) > room:
            shown = shown[: len(shown) * room // used]
    elif isinstance(value, list):
        shown = _leading(value, room)
        if value and not shown and split_first and _can_split(path, start, value[0], room - 2):
            shown = [_fit(Rest((*path, start), 0, value[0]), room - 2, rests)]
    else:
        shown = _fit_object(path, value, room, rests, split_first=split_first)
    if len(shown) < len(value):
        sent = start if field == "json" else start + len(shown)
        rests.append(Rest(path, sent, _divided(value, len(shown))[1], field))
    return shown


def _fit_object(
    path: Path, value: Json, room: int, rests: list[Rest], *, split_first: bool
) -> Json:
    """A record keeps all its fields, and the large ones share the room. A long map is cut short."""
    sizes = {key: _size_up_to(each, room) for key, each in value.items()}
    free = room - sum(size(key) + 4 for key in value)
    large = deque(sorted(value, key=sizes.__getitem__))
    while large and sizes[large[0]] * len(large) <= free:
        free -= sizes[large.popleft()]
    if not large:
        return value
    if all(_can_split(path, key, value[key], free // len(large)) for key in large):
        shown = dict(value)
        for done, key in enumerate(large):
            shown[key] = _fit(Rest((*path, key), 0, value[key]), free // (len(large) - done), rests)
            free -= size(shown[key])
        return shown
    shown = dict(_leading(list(value.items()), room))
    key = next(iter(value))
    left = room - size(key) - 4
    if not shown and split_first and _can_split(path, key, value[key], left):
        return {key: _fit(Rest((*path, key), 0, value[key]), left, rests)}
    return shown


def _can_split(path: Path, key: str | int, value: Any, room: int) -> bool:
    is_divisible = isinstance(value, str | list | dict)
    return is_divisible and room >= _MIN_ROOM and size([*path, key]) <= _MAX_PATH_SIZE


def _leading(items: list[Any], room: int) -> list[Any]:
    """The first items, as many as fit whole in a list of this size."""
    count = 0
    for step in (_BATCH, 1):
        while (batch := items[count : count + step]) and (used := size(batch)) <= room:
            count, room = count + len(batch), room - used
    return items[:count]


def _size_up_to(value: Any, most: int) -> int:
    """The size, or some number over `most`. This saves measuring all of a long list."""
    if not (value and isinstance(value, dict | list)):
        return size(value)
    total = 0
    if isinstance(value, dict):
        sizes = (size(key) + 4 + _size_up_to(each, most) for key, each in value.items())
    else:
        sizes = (size(value[at : at + _BATCH]) for at in range(0, len(value), _BATCH))
    for each in sizes:
        if (total := total + each) > most:
            break
    return total


def _divided(value: Any, count: int) -> tuple[Any, Any]:
    if isinstance(value, dict):
        return dict(islice(value.items(), count)), dict(islice(value.items(), count, None))
    return value[:count], value[count:]
