"""Named Cypher constants, and the result of running one."""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from inspect import cleandoc
from typing import Any

Row = dict[str, Any]

NAME = re.compile("[^`\x00\ud800-\udfff]+")
"""A label, a type or a key. FalkorDB has no way to write a backtick in one."""


@dataclass(frozen=True)
class Statement:
    """A Cypher constant. Values go in as `$parameters`; return scalars, lists and maps."""

    name: str
    cypher: str
    version: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "cypher", cleandoc(self.cypher))

    def with_names(self, names: Sequence[str]) -> "Statement":
        """Put labels, types and keys, which can't be parameters, in place of `0`, `1` and so on."""
        if not all(map(NAME.fullmatch, names)):
            raise ValueError("A name is empty, or holds a backtick or NUL.")
        text = re.sub(r"`(\d+)`", lambda found: f"`{names[int(found[1])]}`", self.cypher)
        # Not through the constructor, which would tidy the white space inside the names.
        object.__setattr__(named := copy(self), "cypher", text)
        return named


@dataclass(frozen=True)
class Result:
    rows: list[Row]
    engine_ms: float
    total_ms: float

    @property
    def first(self) -> Row | None:
        return self.rows[0] if self.rows else None
