"""Writes the tables of a Markdown page, such as docs/benchmarks.md, from one run of `bench`.

The page marks each table with `<!-- bench SCENARIO PART -->` and `<!-- end -->`, and the line that
describes the run with `<!-- bench machine -->`.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from forkyard.kit.bench import Figure

_BLOCK = re.compile(r"(<!-- bench ([\w ]+) -->\n).*?(<!-- end -->)", re.DOTALL)

Results = Mapping[tuple[str, str], Sequence[Figure]]
"""By scenario and part."""


def tables_in(page: Path) -> list[tuple[str, str]]:
    """The scenario and the part of each table, in the page's order."""
    marks = (block[2].partition(" ") for block in _BLOCK.finditer(page.read_text("utf-8")))
    return [(scenario, part) for scenario, _, part in marks if part]


def write(page: Path, results: Results, description: str) -> None:
    """Replace every table. One that has no result is emptied, so that two runs are never mixed."""

    def replace(block: re.Match[str]) -> str:
        scenario, _, part = block[2].partition(" ")
        text = _table(results.get((scenario, part), ())) if part else description
        return f"{block[1]}\n{text}\n\n{block[3]}"

    page.write_text(_BLOCK.sub(replace, page.read_text("utf-8")), "utf-8")


def shown(figure: Figure) -> str:
    value = f"{figure.value:,.0f}" if abs(figure.value) >= 100 else f"{figure.value:.3g}"
    return f"{value} {figure.unit}".strip()


def _table(figures: Sequence[Figure]) -> str:
    rows = ["| Work | Measured | Target |", "|---|--:|---|"]
    for figure in figures:
        value = f"**{shown(figure)}**" if figure.met is False else shown(figure)
        rows.append(f"| {figure.name} | {value} | {figure.target} |")
    return "\n".join(rows) if figures else "Not measured in this run."
