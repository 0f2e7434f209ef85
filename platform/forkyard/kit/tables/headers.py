"""Finds columns by their headers, however those are spelled."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from forkyard.kit.tables.sheet import Row

MAX_TITLE_ROWS = 50
UNIT = re.compile(r"\(.*?\)|\[.*?\]|\b(in )?(min|mins|minutes|h|hrs|hours|local|utc)\W*$")


def folded(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


@dataclass(frozen=True)
class Columns:
    """The columns that a table may have, by the names that the code gives them."""

    spellings: Mapping[str, str]
    """Each one's headers, with spaces between them. Where a file has two, the earlier wins."""
    required: Sequence[str] = ()
    """A row of totals leaves one of the first three blank."""
    joined: Sequence[str] = ()
    """Columns that may be repeated under one header, as a tracker's comments are."""
    literal: Sequence[str] = ()
    """Columns in which NA or a dash is a value, not a blank."""

    def locate(self, header: Row, *, empty: Container[int] = ()) -> dict[str, int]:
        """Find each column's place. One of the `empty` places is taken only if no other fits."""
        keys, places = list(map(self._key, header.cells)), dict[str, int]()
        for column, spellings in self._keys.items():
            free = [
                (at in empty, spellings.index(key), at)
                for at, key in enumerate(keys)
                if key in spellings and at not in places.values()
            ]
            if free:
                places[column] = min(free)[-1]
        return places

    def headers_in(self, top: Sequence[Row]) -> Iterator[tuple[int, Row]]:
        """Yield each row that may be the header, with the index of the first row below it.

        A header that is wrapped over two rows comes as one row.
        """
        second_half = None
        for index, row in enumerate(top):
            if index == second_half:
                continue
            below = top[index + 1] if index + 1 < len(top) else Row(0, ())
            halves = zip_longest(row.cells, below.cells, fillvalue="")
            both = Row(row.number, tuple(" ".join(each).strip() for each in halves))
            upper, lower, whole = (len(self.locate(each)) for each in (row, below, both))
            # "First" is a header alone, but "name" below it is no data.
            if whole > max(1, lower) and whole + bool(lower) > upper:
                second_half = index + 1
                yield index + 2, both
            else:
                yield index + 1, row

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        return {column: list(map(folded, each.split())) for column, each in self.spellings.items()}

    @cached_property
    def _known(self) -> set[str]:
        return {key for keys in self._keys.values() for key in keys}

    def _key(self, header: str) -> str:
        """What is in brackets counts only where it tells columns apart, as in "Delay (final)"."""
        if (whole := folded(header := header[:200])) in self._known:
            return whole
        words = " ".join(unicodedata.normalize("NFKC", header).lower().replace("_", " ").split())
        return folded(UNIT.sub("", words))
