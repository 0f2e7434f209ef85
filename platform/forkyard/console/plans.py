"""Which plans may run. A read-only user can still fetch an address, or call a procedure."""

from forkyard.errors import BadInput

SAFE = frozenset(
    {
        *("All Node Scan", "Node By Label Scan", "Node By Label and ID Scan", "NodeByIdSeek"),
        *("Node By Index Scan", "Edge By Index Scan", "Argument", "Argument List", "EmptyRow"),
        *("Conditional Traverse", "Optional Conditional Traverse", "Expand Into"),
        "Conditional Variable Length Traverse",
        "Conditional Variable Length Traverse (Expand Into)",
        *("Filter", "Project", "Aggregate", "Distinct", "Sort", "Skip", "Limit", "Unwind"),
        *("Cartesian Product", "Value Hash Join", "Join", "Optional", "Results"),
        *("Apply", "Semi Apply", "Anti Semi Apply"),
        *("AND Apply Multiplexer", "OR Apply Multiplexer", "XOR Apply Multiplexer"),
    }
)
_WRITES = ("Create", "Merge", "MergeCreate", "Update", "Delete", "Foreach")
_CAUSES = {
    **dict.fromkeys(
        (*_WRITES, "Create Index", "Drop Index"),
        "The console only reads. Use MATCH and RETURN; the scenario's tools make changes.",
    ),
    "Load CSV": "The console can't use LOAD CSV. It reads this sandbox alone.",
    "ProcedureCall": "The console can't call procedures. The schema lists labels, relationship "
    "types and properties, and shortestPath() finds paths.",
}


def check_plan(plan: list[str] | str) -> None:
    """Refuse a plan with an unsafe operator. The plan of a change to an index is one string."""
    lines = [plan] if isinstance(plan, str) else plan
    operators = [line.partition("|")[0].strip() for line in lines]
    if unsafe := [each for each in operators if each not in SAFE]:
        unknown = f"This query needs the operator “{unsafe[0][:60]}”, which the console lacks."
        cause = next((_CAUSES[each] for each in unsafe if each in _CAUSES), unknown)
        raise BadInput(cause, code="query_not_allowed")
