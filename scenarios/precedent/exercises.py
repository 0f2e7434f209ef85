"""Five exercises around the loop, easiest first. Each grades the sandbox's own record."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from forkyard.kit import Arguments, Check, Exercise, Learner, NoArguments, Reader, exercise
from scenarios.precedent.analysis.embedding import summary
from scenarios.precedent.analysis.forecast import slip
from scenarios.precedent.analysis.search import Search
from scenarios.precedent.queries import grading, reads
from scenarios.precedent.schema.dataset import Disruption, Label

Json = dict[str, Any]

EXAMPLES = "example-desk", "example-desk-hashing"
FIRST_OPEN = "D-305"
MAX_GRADED = 100


def _handle(learner: Learner, case: str) -> Json:
    handled: Json = learner.run("handle", {"case": case})["result"]
    return handled


def _enter_again(learner: Learner) -> str:
    """Enter the first case's disruption once more, with one of its passengers."""
    file = learner.tool("case", {"case": FIRST_OPEN})["data"]
    missing = next(party for party in file["coverage"]["parties"] if party["misses"])
    same = {name: file["case"][name] for name in Disruption.model_fields}
    entered = learner.tool(
        "open_case", same | {"parties": [{"size": 1, "booked": missing["booked"]}]}
    )
    return str(entered["data"]["case"]["id"])


class Nearest(Arguments):
    case: Label = Field(title="The first precedent's id")
    minutes: int = Field(ge=-(10**4), le=10**4, title="Minutes by which its delay grew")


def _read_the_nearest(learner: Learner) -> Json:
    first = learner.tool("recall", {"case": _enter_again(learner)})["data"]["precedents"][0]
    return {"case": first["id"], "minutes": first["outcome"]["final_delay"] - first["delay"]}


@exercise(
    "Read a precedent",
    hint="A chip opens its case, which shows the delay as announced and as it ended.",
    solution=_read_the_nearest,
    datasets=EXAMPLES,
)
def read_a_precedent(world: Reader, response: Nearest) -> Iterator[Check]:
    """Enter a disruption of your own. Which precedent ranks first for it, and by how much did that
    one's delay grow beyond what was announced?
    """
    rows = world.read(grading.LATEST_ENTERED)
    yield Check(bool(rows), 2, "No disruption has been entered.")
    for row in rows:
        found = Search(world, summary(Disruption(**row["case"])), 1).precedents()
        named = bool(found) and response.case.upper() == found[0].id
        yield Check(named, 4, "That is not the first precedent of your latest disruption.")
        grew = named and response.minutes == slip(found[0])
        yield Check(grew, 4, "Take its announced delay from its final one.")


def _handle_and_close(learner: Learner) -> None:
    learner.approve(_handle(learner, FIRST_OPEN)["decision_id"])
    learner.tool("close_case", {"case": FIRST_OPEN})


@exercise(
    "Leave nobody behind",
    hint="Coverage says what each party still lacks: a flight, a hotel or priority handling.",
    solution=_handle_and_close,
    datasets=EXAMPLES,
)
def leave_nobody_behind(world: Reader, _: NoArguments) -> Iterator[Check]:
    """Handle a case in which passengers miss their connection, and close it with no gap."""
    closed = [row["case"] for row in world.read(reads.CLOSED, since=1, most=MAX_GRADED)]
    missed = [
        case
        for case in closed
        if any(party["misses"] for party in world.read(reads.COVERAGE, id=case["id"]))
    ]
    yield Check(bool(missed), 4, "No case with a missed connection has been closed.")
    yield Check(any(not case["gap_reason"] for case in missed), 6, "Close one that has no gap.")


def _rebook_elsewhere(learner: Learner) -> None:
    proposals = _handle(learner, FIRST_OPEN)["proposals"]
    proposed = next(each for each in proposals if each["action"]["kind"] == "rebook")
    flights = learner.tool("case", {"case": FIRST_OPEN})["data"]["flights"]
    going = next(each for each in flights if each["id"] == proposed["action"]["flight"])
    others = [f for f in flights if f["destination"] == going["destination"] and f != going]
    edit = {
        "case": FIRST_OPEN,
        "action": proposed["action"] | {"flight": others[-1]["id"]},
        "instead_of": proposed["action"],
        "leans_on": [chip["id"] for chip in proposed["cites"]],
        "reason": "They asked to travel in the morning.",
    }
    learner.approve(learner.run("amend", edit)["result"]["decision_id"])
    learner.approve(_handle(learner, FIRST_OPEN)["decision_id"])


@exercise(
    "Know better",
    hint="A party that you move to tomorrow needs a hotel too. Handle the case again.",
    solution=_rebook_elsewhere,
    datasets=EXAMPLES,
)
def know_better(world: Reader, _: NoArguments) -> Iterator[Check]:
    """Edit a proposed action, say why, and still leave nobody in that case unhandled."""
    edited = world.read(grading.EDITED)
    yield Check(bool(edited), 3, "No proposal has been edited and approved.")
    explained = [row["id"] for row in edited if row["explained"]]
    yield Check(bool(explained), 2, "Give your edit a reason.")
    gaps = ([p for p in world.read(reads.COVERAGE, id=name) if p["lacks"]] for name in explained)
    yield Check(not all(gaps), 5, "The edited case must have nobody unhandled.")


def _close_and_cite(learner: Learner) -> None:
    _handle_and_close(learner)
    learner.approve(_handle(learner, _enter_again(learner))["decision_id"])


@exercise(
    "Teach the desk",
    hint="Describe the new disruption in much the same words as the one that you closed.",
    solution=_close_and_cite,
    datasets=EXAMPLES,
)
def teach_the_desk(world: Reader, _: NoArguments) -> Iterator[Check]:
    """Close a case. Then enter a disruption like it, and approve an action that cites yours."""
    yield Check(bool(world.read(reads.CLOSED, since=1, most=1)), 3, "No case has been closed here.")
    yield Check(bool(world.read(grading.LEARNT_FROM)), 7, "No approved action cites your case.")


def _overrule_twice(learner: Learner) -> Json:
    for case in (FIRST_OPEN, _enter_again(learner)):
        learner.reject(_handle(learner, case)["decision_id"], "That day was nothing like this one.")
    found = learner.tool("recall", {"case": FIRST_OPEN, "most": 20})["data"]["precedents"]
    return {"case": max(found, key=lambda each: each["rejected"])["id"]}


class Sunk(Arguments):
    case: Label = Field(title="That precedent's id")


@exercise(
    "Sink a precedent",
    hint="A precedent counts each case once. Enter a second disruption like the first.",
    solution=_overrule_twice,
    datasets=EXAMPLES,
)
def sink_a_precedent(world: Reader, response: Sunk) -> Iterator[Check]:
    """On two different cases, reject actions that cite the same precedent. Which one is it?"""
    twice = [row["id"] for row in world.read(grading.OVERRULED) if row["cases"] >= 2]
    yield Check(bool(twice), 6, "No precedent has been rejected on two cases.")
    yield Check(response.case.upper() in twice, 4, "Name one that “What moved” shows sinking.")


EXERCISES: list[Exercise[Any]] = [
    read_a_precedent,
    leave_nobody_behind,
    know_better,
    teach_the_desk,
    sink_a_precedent,
]
