"""Which plans may run. A read-only user can still fetch an address."""

import re
from typing import NamedTuple

from forkyard.errors import BadInput

SAFE = frozenset(
    {
        *("All Node Scan", "Node By Label Scan", "Node By Label and ID Scan", "NodeByIdSeek"),
        *("Node By Index Scan", "Edge By Index Scan", "Argument", "Argument List", "EmptyRow"),
        *("Conditional Traverse", "Optional Conditional Traverse", "Expand Into"),
        "Conditional Variable Length Traverse",
        "Conditional Variable Length Traverse (Expand Into)",
        *("Filter", "Project", "Aggregate", "Distinct", "Sort", "Skip", "Limit", "Unwind"),
        *("Cartesian Product", "Value Hash Join", "Join", "Optional", "Results", "ProcedureCall"),
        *("Apply", "Semi Apply", "Anti Semi Apply", "Eager", "SubqueryForeach"),
        *("AND Apply Multiplexer", "OR Apply Multiplexer", "XOR Apply Multiplexer"),
    }
)
ONLY_READS = "The console only reads. Use MATCH and RETURN; the scenario's tools make changes."
NO_INDEXES = "Indexes can't be made or dropped. A sandbox keeps only nodes and relationships."

_WRITES = frozenset({"Create", "Merge", "MergeCreate", "Update", "Delete", "Foreach"})
_CAUSES = {
    **dict.fromkeys(_WRITES, ONLY_READS),
    **dict.fromkeys(("Create Index", "Drop Index"), NO_INDEXES),
    "Load CSV": "A query can't use LOAD CSV. It has this sandbox alone.",
}
_PROFILED = re.compile(r" \| Records produced: (\d+), Execution time: ([\d.]+) ms$")
_INDENT = 4


class Operator(NamedTuple):
    depth: int
    name: str
    detail: str
    rows: int | None
    ms: float | None

    @classmethod
    def of(cls, line: str) -> "Operator":
        profiled, depth = _PROFILED.search(line), (len(line) - len(line.lstrip(" "))) // _INDENT
        name, _, detail = _PROFILED.sub("", line).partition("|")
        rows, ms = (int(profiled[1]), float(profiled[2])) if profiled else (None, None)
        return cls(depth, name.strip(), detail.strip(), rows, ms)


def check_plan(plan: list[str] | str, *, may_write: bool = False) -> None:
    """Refuse a plan with an unsafe operator. The plan of a change to an index is one string."""
    lines = [plan] if isinstance(plan, str) else plan
    allowed = SAFE | _WRITES if may_write else SAFE
    if unsafe := [each.name for each in map(Operator.of, lines) if each.name not in allowed]:
        unknown = f"This query needs the operator “{unsafe[0][:60]}”, which the console lacks."
        cause = next((_CAUSES[each] for each in unsafe if each in _CAUSES), unknown)
        raise BadInput(cause, code="query_not_allowed")


def check_profiled(plan: list[str] | str, *, may_write: bool = False) -> None:
    try:
        check_plan(plan)
    except BadInput as refusal:
        if refusal.detail != ONLY_READS:
            raise
        detail = "PROFILE runs the query, so it takes one that only reads. Use EXPLAIN."
        raise BadInput(detail, code=refusal.code) from None
