"""Named Cypher constants, and the result of running one."""

from dataclasses import dataclass
from inspect import cleandoc
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class Statement:
    """A Cypher constant. Values go in as `$parameters`; return scalars, lists and maps."""

    name: str
    cypher: str
    version: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "cypher", cleandoc(self.cypher))


@dataclass(frozen=True)
class Result:
    rows: list[Row]
    engine_ms: float
    total_ms: float

    @property
    def first(self) -> Row | None:
        return self.rows[0] if self.rows else None
