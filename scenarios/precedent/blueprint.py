"""How a desk becomes a template."""

from forkyard.kit import Blueprint, Dataset, Index, Layout, Load, VectorIndex
from forkyard.kit.models import dump
from scenarios.precedent.queries import load
from scenarios.precedent.schema.dataset import DIMENSIONS, Desk

INDEXES = [
    *(Index(label, "id") for label in ("Desk", "Case", "Flight")),
    VectorIndex("Resolved", "vector", DIMENSIONS),
]
# Each takes a millisecond to index, and a write holds up every tenant.
RESOLVED_AT_ONCE = 100


def blueprint(source: Dataset) -> Blueprint:
    desk = Desk.read(source.path)
    resolved = [
        dump(case) | {"number": number, "vector": vector}
        for number, (case, vector) in enumerate(zip(desk.resolved, desk.vectors, strict=True), 1)
    ]
    waiting = [
        dump(case) | {"number": number, "connecting": case.connecting, "priority": case.priority}
        for number, case in enumerate(desk.open, len(resolved) + 1)
    ]
    about = {"id": 1, "title": desk.title, "embedder": desk.embedder}
    loads = [
        Load(load.DESK, [about | {"cases": len(resolved) + len(waiting)}]),
        Load(load.FLIGHTS, list(map(dump, desk.flights))),
        *(
            Load(load.RESOLVED, resolved[start : start + RESOLVED_AT_ONCE])
            for start in range(0, len(resolved), RESOLVED_AT_ONCE)
        ),
        Load(load.OPEN, waiting),
    ]
    return Blueprint(Layout(INDEXES, loads))
