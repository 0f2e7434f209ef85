"""From FalkorDB's compact values to JSON."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import Any

_EPOCH = datetime(1970, 1, 1)  # noqa: DTZ001
# Beyond this, a browser would silently round an integer.
_EXACT = 2**53


class _Kind(IntEnum):
    INTEGER = 3
    BOOLEAN = 4
    FLOAT = 5
    LIST = 6
    RELATIONSHIP = 7
    NODE = 8
    PATH = 9
    MAP = 10
    POINT = 11
    VECTOR = 12
    DATETIME = 13
    DATE = 14
    TIME = 15
    DURATION = 16


@dataclass(frozen=True)
class Names:
    """What the numbers in one graph's nodes and relationships stand for."""

    labels: list[str]
    types: list[str]
    keys: list[str]

    def values(self, pairs: list[Any]) -> list[Any]:
        return [self._value(*pair) for pair in pairs]

    def _value(self, kind: int, content: Any) -> Any:
        match kind:
            case _Kind.LIST:
                return self.values(content)
            case _Kind.MAP:
                return dict(zip(content[::2], self.values(content[1::2]), strict=True))
            case _Kind.NODE:
                number, labels, properties = content
                named = [self.labels[each] for each in labels]
                return self._entity("node", properties, id=number, labels=named)
            case _Kind.RELATIONSHIP:
                number, of_type, start, end, properties = content
                own = {"id": number, "type": self.types[of_type], "start": start, "end": end}
                return self._entity("relationship", properties, **own)
            case _Kind.PATH:
                nodes, relationships = self.values(content)
                return {"$type": "path", "nodes": nodes, "relationships": relationships}
        return _scalar(kind, content)

    def _entity(self, kind: str, properties: list[Any], **own: Any) -> dict[str, Any]:
        named = {self.keys[key]: self._value(*pair) for key, *pair in properties}
        return {"$type": kind, **own, "properties": named}


def _scalar(kind: int, content: Any) -> Any:
    match kind:
        case _Kind.INTEGER if abs(content) > _EXACT:
            return str(content)
        case _Kind.BOOLEAN:
            return content == "true"
        case _Kind.FLOAT:
            return _float(content)
        case _Kind.POINT:
            return dict(zip(("latitude", "longitude"), map(_float, content), strict=True))
        case _Kind.VECTOR:
            return list(map(_float, content))
        case _Kind.DATETIME | _Kind.DATE | _Kind.TIME:
            return _moment(kind, content)
        case _Kind.DURATION:
            return f"PT{content}S"
    return content


def _float(text: str) -> float | str:
    """JSON has no NaN and no infinity."""
    number = float(text)
    if math.isnan(number):
        return "NaN"
    return {math.inf: "Infinity", -math.inf: "-Infinity"}.get(number, number)


def _moment(kind: int, seconds: int) -> str | int:
    try:
        moment = _EPOCH + timedelta(seconds=seconds)
    except OverflowError:
        return seconds
    if kind == _Kind.DATETIME:
        return moment.isoformat()
    return (moment.date() if kind == _Kind.DATE else moment.time()).isoformat()
