"""Compares a learner's rows with the solution's."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

from forkyard.assignments.query_text import without_comments
from forkyard.errors import BadInput
from forkyard.isolated.queries import Outcome

Cells = tuple[str, ...]

MAX_COLUMNS_PERMUTED = 4

_LAST_ORDER = re.compile(
    r"(?P<sorted>.*\bRETURN\b.*\bORDER\s+BY\b(?:(?!\b(?:RETURN|SKIP|LIMIT)\b).)*?)"
    r"(?:\s+LIMIT\s+\S+)?[\s;]*",
    re.I | re.S,
)
# WITH … ORDER BY … LIMIT … RETURN …, where the RETURN only picks columns.
_LIMIT_BEFORE_RETURN = re.compile(
    r"(.*)(\bORDER\s+BY\b(?:(?!\b(?:RETURN|SKIP|LIMIT)\b).)*?)\s+LIMIT\s+\S+\s+"
    r"(RETURN\b(?:(?!\b(?:DISTINCT|ORDER|SKIP|LIMIT|UNION|(?:count|collect|sum|avg|min|max)\s*\())"
    r"[^;}])*?)\s*(?:\2)?[\s;]*",
    re.I | re.S,
)


def cell(value: Any, *, ordered: bool) -> Any:
    """2 is 2.0, a float has nine digits, and the order in a list counts only where rows' does."""
    if isinstance(value, float):
        value = float(f"{value:.9g}") if not value.is_integer() else value
        return int(value) if value.is_integer() else value
    if isinstance(value, list):
        items = [cell(each, ordered=ordered) for each in value]
        return items if ordered else sorted(items, key=_text)
    if isinstance(value, dict):
        if value.get("$type") in ("node", "relationship"):
            return [value["$type"], value["id"]]
        in_order = ordered or value.get("$type") == "path"
        return {name: cell(each, ordered=in_order) for name, each in value.items()}
    return value


def is_nothing(rows: Sequence[Sequence[Any]]) -> bool:
    """No rows, or the one row that an aggregate gives for none."""
    return len(rows) < 2 and all(value in (None, 0, []) for row in rows for value in row)


@dataclass
class Expected:
    """The solution's rows in one world."""

    cypher: str
    outcome: Outcome
    run: Callable[[str], Outcome]
    ordered: bool

    def fault_in(self, given: Outcome) -> str | None:
        """What is wrong with these rows, in words that give none of the right ones away."""
        wanted, width = self._cells(self.outcome), len(self.outcome.columns)
        if given.cut_by or len(given.rows) > len(wanted):
            return "Your query gives too many rows."
        if len(given.columns) != width:
            return f"The task asks for {width} columns, and your query gives {len(given.columns)}."
        if len(given.rows) < len(wanted):
            return "Your query gives too few rows."
        places = permutations(range(width)) if width <= MAX_COLUMNS_PERMUTED else [range(width)]
        cells = self._cells(given)
        tries = [[tuple(row[at] for at in order) for row in cells] for order in places]
        if wanted in tries or any(self._fits(each, self.ordered) for each in tries):
            return None
        if any(self._fits(each, ordered=False) for each in tries):
            return "You have the right rows, in the wrong order."
        return "Your query gives the right number of rows, but not the right values."

    def _cells(self, outcome: Outcome) -> list[Cells]:
        return [tuple(_text(cell(v, ordered=self.ordered)) for v in row) for row in outcome.rows]

    def _fits(self, rows: list[Cells], ordered: bool) -> bool:
        if not ordered and Counter(rows) == Counter(self._cells(self.outcome)):
            return True
        left, start = Counter(rows), 0
        for group in self._ties:
            end = min(start + group.total(), len(rows))
            taken = Counter(rows[start:end]) & group if ordered else left & group
            if taken.total() < end - start:
                return False
            left, start = left - taken, end
        return start == len(rows) and not left

    @cached_property
    def _ties(self) -> list[Counter[Cells]]:
        """The rows before any LIMIT, in groups that the last ORDER BY can't tell apart.

        With ties broken one way and then the other, the rows so far are the same only at the end
        of a group.
        """
        cypher = without_comments(self.cypher)
        if early := _LIMIT_BEFORE_RETURN.fullmatch(cypher):
            cypher = early.expand(r"\1 \3 \2")
        if found := _LAST_ORDER.fullmatch(cypher):
            names = [n if re.search(r"[.(\[]", n) else f"`{n}`" for n in self.outcome.columns]
            with suppress(BadInput):
                up, down = (
                    self.run(f"{found['sorted']}\n, {', '.join(f'{n} {way}' for n in names)}")
                    for way in ("ASC", "DESC")
                )
                return list(_groups(self._cells(up), self._cells(down)))
        return [Counter([row]) for row in self._cells(self.outcome)]


def _groups(up: list[Cells], down: list[Cells]) -> Iterator[Counter[Cells]]:
    balance, start = dict[Cells, int](), 0
    for end, pair in enumerate(zip(up, down, strict=False), 1):
        for row, step in zip(pair, (1, -1), strict=True):
            if count := balance.pop(row, 0) + step:
                balance[row] = count
        if not balance:
            yield Counter(up[start:end])
            start = end
    yield Counter(up[start:]) | Counter(down[start:])


def _text(value: Any) -> str:
    return json.dumps(value, sort_keys=True)
