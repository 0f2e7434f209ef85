"""Numbers of riders as spreadsheets write them. One file has one decimal mark."""

import re
from collections.abc import Iterable

from forkyard.kit.tables import fault

MAX_RIDERS = 10**8

_SWAP = str.maketrans(".,", ",.")
_NUMBER = re.compile(
    r"([1-9]\d{0,2}([, '\xa0\u202f]\d{3})+|\d+)(\.\d*)?([eE][-+]?\d{1,2})?|\.\d+", re.ASCII
)
_NONE = "", "-", "\u2013"


class Numbers:
    def __init__(self, name: str, cells: Iterable[str]) -> None:
        """Detect the decimal mark from the cells that can be read in only one way."""
        self._name = name
        marks, whole = set(), False
        for text in cells:
            point, comma = _NUMBER.fullmatch(text), _NUMBER.fullmatch(text.translate(_SWAP))
            whole = whole or text.isdecimal()
            if bool(point) != bool(comma):
                marks.add("." if point else ",")
        self._comma = marks == {","}
        # Beside whole numbers alone, 1.200 is as likely to be 1,200 as 1.2.
        self._unsure = whole and not marks

    def riders(self, text: str, row: int, column: str) -> float:
        """Parse a cell. A blank or a dash is 0."""
        if text in _NONE:
            return 0
        plain = text.translate(_SWAP) if self._comma else text
        if _NUMBER.fullmatch(plain):
            if self._unsure and "." in plain:
                problem = f"“{text}” may be a decimal or thousands. Save it with no separators"
                raise fault(self._name, row, column, f"{problem}, or with two decimals")
            if (riders := float(re.sub(r"[^\d.eE+-]", "", plain))) <= MAX_RIDERS:
                return riders
        problem = f"“{text[:40]}” is not a number from 0 to {MAX_RIDERS:,}"
        raise fault(self._name, row, column, problem)
