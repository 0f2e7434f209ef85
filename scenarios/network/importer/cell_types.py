"""Gives each column its type. It is of numbers or booleans only if all its cells are."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from forkyard.kit import Notes
from forkyard.kit.tables.cells import BLANKS, Amounts
from forkyard.kit.wording import quoted
from scenarios.network.importer.frames import NEO4J

# A leading zero makes it a code, such as 007.
_NUMBER = re.compile(r"[-+\u2212]?(?!0\d)[\d.][\d.,' \xa0\u202f]*([eE][-+]?\d+)?", re.ASCII)
_FRACTION = re.compile(r"[.,](?!\d{3}(\D|$))|[eE]")
# An IP address, or a list of ids.
_CODE = re.compile(r"\d{1,3}(\.\d{1,3}){3}|\d{3}(,\d{3})+")
_BOOLEANS = {"true": True, "false": False}
_SIGNS = "-+\u2212"
_MOST = 10**300


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def typed(
    texts: Mapping[str, list[str]], measures: Collection[str], notes: Notes
) -> dict[str, list[Any]]:
    """`measures` are the columns that must be numbers, such as the cost."""
    kinds = {name: NEO4J.fullmatch(name) for name in texts}
    lists = {name for name, found in kinds.items() if found and found["list"]}
    distinct = {
        name: {
            part for cell in set(cells) for part in (cell.split(";") if name in lists else [cell])
        }
        - BLANKS
        for name, cells in texts.items()
    }
    as_text = {name for name, found in kinds.items() if found and found["kind"].lower() == "string"}
    unsigned = {
        name: sorted({cell.lstrip(_SIGNS) for cell in cells})
        for name, cells in distinct.items()
        if name not in as_text and all(map(is_number, cells))
        if name in measures or not (cells and all(map(_CODE.fullmatch, cells)))
    }
    told = {name: Amounts(_MOST, cells).mark for name, cells in unsigned.items()}
    columns = {}
    for name, cells in texts.items():
        values: dict[str, Any] = {cell: cell for cell in distinct[name]}
        if name in unsigned:
            if mark := told[name] or _mark_for(name, unsigned[name], told, measures, notes):
                with suppress(ValueError):
                    values = _numbers(distinct[name], Amounts(_MOST, [f"0{mark}5"]))
        elif name not in as_text and all(cell.lower() in _BOOLEANS for cell in values):
            values = {cell: _BOOLEANS[cell.lower()] for cell in values}
        elif name not in lists:
            # Among words, NA may be Namibia.
            values = {cell: cell for cell in cells if cell}
        columns[name] = [
            ([values[p] for p in cell.split(";") if p in values] or None)
            if name in lists
            else values.get(cell)
            for cell in cells
        ]
    return columns


def _mark_for(
    name: str,
    cells: list[str],
    told: Mapping[str, str | None],
    measures: Collection[str],
    notes: Notes,
) -> str | None:
    """The decimal mark for cells such as 1.250, which don't tell it. None if it may be either."""
    if not (unclear := [cell for cell in cells if "." in cell or "," in cell]):
        return "."
    own, has_whole = "." if "." in unclear[0] else ",", len(unclear) < len(cells)
    # Another column's 1,2 may be a list, so it can't make thousands of a point.
    others = {mark for other, mark in told.items() if other in measures or mark in (own, ".")}
    if len(others := others - {None}) == 1:
        return others.pop()
    # No program writes the decimal 1.200 beside a bare 800.
    padded = has_whole and all(cell.endswith("0") for cell in unclear)
    if padded if own == "." else not has_whole:
        return None
    meaning = "a decimal point" if own == "." else "a separator of thousands"
    notes.assumed(
        f"The mark in {quoted(unclear[0])}, under {quoted(name)}, was taken as {meaning}."
    )
    return "."


def _numbers(cells: set[str], amounts: Amounts) -> dict[str, Any]:
    if all(cell.lstrip(_SIGNS).isdecimal() for cell in cells):
        if any(len(cell) > 18 for cell in cells):
            raise ValueError("These are codes.")
        return {cell: int(cell.replace("\u2212", "-")) for cell in cells}
    signed = {c: amounts.parse(c.lstrip(_SIGNS)) * (-1 if c[0] in "-\u2212" else 1) for c in cells}
    whole = all(
        n.is_integer() and abs(n) < 2**53 and not _FRACTION.search(c) for c, n in signed.items()
    )
    return {cell: int(number) if whole else number for cell, number in signed.items()}
