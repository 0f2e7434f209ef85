"""What a cell's text means: blanks, totals, numbers and switches, however they are written.

A parser raises ValueError, with words for the user.
"""

import re
import unicodedata
from collections.abc import Iterable

from forkyard.kit.wording import quoted

# Case counts here: Na and Nan are names, and NAN is an airport.
BLANKS = frozenset(
    {"", "-", "--", "\u2013", "\u2014", "?", "\\N", "n/a", "N/A", "NA", "NaN", "nan"}
    | {"null", "NULL", "none", "None", "NONE"}
)
# Stands for a formula that no spreadsheet has calculated yet.
UNCALCULATED = "#UNCALCULATED!"

_ERROR = re.compile(r"#(N/A|NAME\?|DIV/0!|[A-Z]+!)")
_TOTAL = re.compile(
    r"(grand[ _]?|sub[ -]?)?totals?([\W_].*)?|"
    r"(sum|summe|gesamt|(class |overall )?average|mean|median|count)[\W\d]*",
    re.IGNORECASE,
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# Persian and Indic names need these two invisible characters.
_JOINERS = "\u200c\u200d"
# 20.000 is left out: it is as likely to be twenty.
_WHOLE = re.compile(
    r"([-+]?)(\d{1,9}|[1-9]\d{0,2}(?:[, '\xa0\u202f]|\.(?!000))\d{3})(?:[.,]0{1,2})?", re.ASCII
)
_SCIENTIFIC = re.compile(r"[-+]?\d(\.\d+)?e\+?0?\d", re.ASCII | re.IGNORECASE)
_DECIMAL = re.compile(
    r"([1-9]\d{0,2}([, '\xa0\u202f]\d{3})+|\d+)(\.\d*)?([eE][-+]?\d{1,2})?|\.\d+", re.ASCII
)
_SWAP_MARKS = str.maketrans(".,", ",.")


def clean(text: str) -> str:
    """Remove what can't be seen, and extra space. Line breaks stay."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    visible = "".join(
        c
        for c in _TERMINAL_COLOUR.sub("", text)
        if c.isspace() or c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
    )
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", visible).splitlines())
    return "\n".join(lines).strip(f" \n{_JOINERS}")


def is_error(text: str) -> bool:
    """Whether a cell shows a formula's failure, such as #N/A, in place of a value."""
    return _ERROR.fullmatch(text) is not None


def is_total_label(text: str) -> bool:
    """Whether a cell has a word with which exporting tools start a row of totals."""
    return _TOTAL.fullmatch(text) is not None


def as_whole(text: str) -> int | None:
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    if match := _WHOLE.fullmatch(text):
        return int(match[1] + re.sub(r"\D", "", match[2]))
    return int(float(text)) if _SCIENTIFIC.fullmatch(text) and float(text).is_integer() else None


def whole(text: str) -> int:
    if (number := as_whole(text)) is None:
        raise ValueError(f"{quoted(text)} is not a whole number")
    return number


def flag(text: str) -> bool:
    """A blank is no."""
    if text.lower() in ("", "false", "no", "n") or as_whole(text) == 0:
        return False
    if text.lower() in ("true", "yes", "y") or as_whole(text) == 1:
        return True
    raise ValueError(f"{quoted(text)} is not 1, 0, yes or no")


class Amounts:
    """Parses numbers from 0 up. One file has one decimal mark, which its plainer cells tell."""

    def __init__(self, most: int, cells: Iterable[str] = ()) -> None:
        self._most, self._marks, self._has_whole = most, set[str](), False
        for text in cells:
            self.observe(text)

    def observe(self, text: str) -> None:
        if text.isdecimal():
            self._has_whole = True
        elif bool(point := _DECIMAL.fullmatch(text)) != bool(
            _DECIMAL.fullmatch(text.translate(_SWAP_MARKS))
        ):
            self._marks.add("." if point else ",")

    @property
    def mark(self) -> str | None:
        """The decimal mark, if the cells have told one and only one."""
        return min(self._marks) if len(self._marks) == 1 else None

    def parse(self, text: str) -> float:
        """A blank is 0."""
        if text in BLANKS:
            return 0
        plain = text.translate(_SWAP_MARKS) if self._marks == {","} else text
        if _DECIMAL.fullmatch(plain):
            # Beside whole numbers alone, 1.200 is as likely to be 1,200 as 1.2.
            if "." in plain and self._has_whole and not self._marks:
                advice = "Save it with no separators, or with two decimals"
                raise ValueError(f"{quoted(text)} may be a decimal or thousands. {advice}")
            if (amount := float(re.sub(r"[^\d.eE+-]", "", plain))) <= self._most:
                return amount
        raise ValueError(f"{quoted(text)} is not a number from 0 to {self._most:,}")
