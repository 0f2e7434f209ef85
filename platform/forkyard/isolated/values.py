"""From FalkorDB's compact values to JSON."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import Any, NamedTuple

_EPOCH = datetime(1970, 1, 1)  # noqa: DTZ001
# Beyond this, a browser would silently round an integer.
_EXACT = 2**53


class Kind(IntEnum):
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


class Keys(NamedTuple):
    """The `_key` that each node and each edge had, by the engine's id."""

    nodes: dict[int, int]
    edges: dict[int, int]


@dataclass(frozen=True)
class Names:
    """What the numbers in one graph's nodes and relationships stand for."""

    labels: list[str]
    types: list[str]
    properties: list[str]
    keys: Keys

    def values(self, pairs: list[Any]) -> list[Any]:
        return [self._value(*pair) for pair in pairs]

    def _value(self, kind: int, content: Any) -> Any:
        match kind:
            case Kind.LIST:
                return self.values(content)
            case Kind.MAP:
                return dict(zip(content[::2], self.values(content[1::2]), strict=True))
            case Kind.NODE:
                number, labels, properties = content
                named = [self.labels[each] for each in labels]
                return self._entity("node", properties, id=number, labels=named)
            case Kind.RELATIONSHIP:
                number, of_type, start, end, properties = content
                own = {"id": number, "type": self.types[of_type], "start": start, "end": end}
                return self._entity("relationship", properties, **own)
            case Kind.PATH:
                nodes, relationships = self.values(content)
                return {"$type": "path", "nodes": nodes, "relationships": relationships}
        return _scalar(kind, content)

    def _entity(self, kind: str, properties: list[Any], **own: Any) -> dict[str, Any]:
        named = {self.properties[key]: self._value(*pair) for key, *pair in properties}
        if (key := self.keys[kind != "node"].get(own["id"])) is not None:
            own["key"] = key
        return {"$type": kind, **own, "properties": named}


def _scalar(kind: int, content: Any) -> Any:
    match kind:
        case Kind.INTEGER if abs(content) > _EXACT:
            return str(content)
        case Kind.BOOLEAN:
            return content == "true"
        case Kind.FLOAT:
            return _float(content)
        case Kind.POINT:
            return dict(zip(("latitude", "longitude"), map(_float, content), strict=True))
        case Kind.VECTOR:
            return list(map(_float, content))
        case Kind.DATETIME | Kind.DATE | Kind.TIME:
            return moment(kind, content)
        case Kind.DURATION:
            return f"PT{content}S"
    return content


def _float(text: str) -> float | str:
    """JSON has no NaN and no infinity."""
    number = float(text)
    if math.isnan(number):
        return "NaN"
    return {math.inf: "Infinity", -math.inf: "-Infinity"}.get(number, number)


def moment(kind: int, seconds: int) -> str | int:
    try:
        moment = _EPOCH + timedelta(seconds=seconds)
    except OverflowError:
        return seconds
    if kind == Kind.DATETIME:
        return moment.isoformat()
    return (moment.date() if kind == Kind.DATE else moment.time()).isoformat()
