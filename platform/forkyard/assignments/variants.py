"""Lists the rows that a task's seats draw from."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from forkyard.assignments.marking import order_of
from forkyard.assignments.rows import is_nothing
from forkyard.assignments.spec import TaskSpec
from forkyard.assignments.wording import PARAMETER
from forkyard.assignments.world import World
from forkyard.errors import BadInput

Variant = dict[str, Any]

MAX_VARIANTS = 500
MAX_VARIANT_CHARACTERS = 1000
SOLVING_SECONDS = 10


def variants_of(world: World, task: TaskSpec) -> list[Variant]:
    rows, names = [], list[str]()
    if task.variant:
        found = world.query(task.variant, {})
        names = found.columns
        if odd := [name for name in names if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII)]:
            raise BadInput(f"Give each column of its variants a name, as in {odd[0][:60]} AS name.")
        distinct = {repr(row): row for row in found.rows if None not in row}
        if any("{'" in text or len(text) > MAX_VARIANT_CHARACTERS for text in distinct):
            raise BadInput("Its variants must be short: text, numbers or lists of those.")
        if not distinct:
            raise BadInput("The query of its variants gives no rows.")
        kept = sorted(distinct.values(), key=order_of)[:MAX_VARIANTS]
        rows = [dict(zip(names, row, strict=True)) for row in kept]
        if task.kind == "query":
            rows = list(_with_an_answer(world, task, rows)) or rows
    written = task.model_dump_json(exclude={"variant", "solution", "variations"})
    if unknown := set(PARAMETER.findall(written)) - set(names):
        raise BadInput(f"{{{{{min(unknown)}}}}} is not a column of its variants.")
    return rows


def _with_an_answer(world: World, task: TaskSpec, rows: list[Variant]) -> Iterator[Variant]:
    """Any query that finds nothing would pass on the others. A slow solution gets fewer."""
    deadline = time.monotonic() + SOLVING_SECONDS
    # Publishing tells the author of a solution that fails.
    with suppress(BadInput):
        for row in rows:
            if time.monotonic() > deadline:
                return
            if not is_nothing(world.query(task.solution or "", row).rows):
                yield row
