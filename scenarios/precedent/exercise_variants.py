"""What differs from seat to seat in each exercise: the flight whose case it is about."""

from typing import Any

from forkyard.kit import VARIANTS, Reader, Variants
from forkyard.kit.models import dump
from scenarios.precedent.queries import reads
from scenarios.precedent.simulation.cases import incident

Json = dict[str, Any]

MAX_TRIED = 100


def _flights(template: Reader) -> list[Json]:
    """Open cases in which a connection is missed. On a desk with none, the learner enters one."""
    queue = template.read(reads.QUEUE, most=MAX_TRIED)
    waiting = [
        {"flight": case["flight"], "case": case["id"], "start": "Take the open case"}
        for case in (row["case"] for row in queue)
        if any(party["misses"] for party in template.read(reads.COVERAGE, id=case["id"]))
    ]
    entered = []
    for case, flights in (
        incident("exercises", n, "usual") for n in range(0 if waiting else MAX_TRIED)
    ):
        departs = {flight.id: flight.departs for flight in flights}
        if any(departs[party.booked] < case.due + case.delay for party in case.parties):
            entry = dump(case) | {"flights": list(map(dump, flights))}
            entered.append({"flight": case.flight, "entry": entry, "start": "Enter a disruption"})
    return (waiting or entered)[:VARIANTS]


def _on_a_flight(title: str, brief: str, hint: str) -> Variants:
    return Variants.among(title, brief, hint, _flights)


READ = _on_a_flight(
    "Read a precedent",
    "Enter a new disruption of the flight {flight}. Which precedent ranks first for it, and by how "
    "much did that one's delay grow beyond what was announced?",
    "A chip opens its case, which shows the delay as announced and as it ended.",
)
NOBODY_BEHIND = _on_a_flight(
    "Leave nobody behind",
    "{start} of the flight {flight}, in which passengers miss their connection. Handle it, and "
    "close it with no gap.",
    "Coverage says what each party still lacks: a flight, a hotel or priority handling.",
)
KNOW_BETTER = _on_a_flight(
    "Know better",
    "{start} of the flight {flight}. Edit a proposed action, say why, and still leave nobody in "
    "that case unhandled.",
    "A party that you move to tomorrow needs a hotel too. Handle the case again.",
)
TEACH = _on_a_flight(
    "Teach the desk",
    "{start} of the flight {flight}, and close it. Then enter a disruption like it, and approve an "
    "action that cites yours.",
    "Describe the new disruption in much the same words as the one that you closed.",
)
SINK = _on_a_flight(
    "Sink a precedent",
    "{start} of the flight {flight}. On it and on a second case, reject actions that cite the same "
    "precedent. Which one is it?",
    "A precedent counts each case once. Enter a second disruption like the first.",
)
