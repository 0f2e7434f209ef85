"""Five exercises around the loop, easiest first. Each grades the sandbox's own record."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from forkyard.kit import Arguments, Check, Exercise, Learner, NoArguments, Reader, exercise
from scenarios.precedent import exercise_variants as drawn
from scenarios.precedent.analysis.embedding import summary
from scenarios.precedent.analysis.forecast import slip
from scenarios.precedent.analysis.search import Search
from scenarios.precedent.queries import grading, reads
from scenarios.precedent.schema.dataset import Disruption, Label

Json = dict[str, Any]

EXAMPLES = "example-desk", "example-desk-hashing"
ANY_FLIGHT: Json = {"case": "D-305"}
"""Any case counts, and the solutions take the first that is open."""
MAX_GRADED = 100


def _handle(learner: Learner, case: str) -> Json:
    handled: Json = learner.run("handle", {"case": case})["result"]
    return handled


def _own_case(learner: Learner, variant: Json) -> str:
    return str(
        variant.get("case") or learner.tool("open_case", variant["entry"])["data"]["case"]["id"]
    )


def _counts(variant: Json, flight: str) -> bool:
    return flight.casefold() == str(variant.get("flight", flight)).casefold()


def _enter_again(learner: Learner, own: str, later: int = 0) -> str:
    """Enter a case's disruption once more, with one of its passengers."""
    file = learner.tool("case", {"case": own})["data"]
    missing = next(party for party in file["coverage"]["parties"] if party["misses"])
    same = {name: file["case"][name] for name in Disruption.model_fields}
    same["due"] += later
    entered = learner.tool(
        "open_case",
        same | {"parties": [{"size": 1, "booked": missing["booked"]}]},
    )
    return str(entered["data"]["case"]["id"])


class Nearest(Arguments):
    case: Label = Field(title="The first precedent's id")
    minutes: int = Field(ge=-(10**4), le=10**4, title="Minutes by which its delay grew")


def _read_the_nearest(learner: Learner, *, variant: Json = ANY_FLIGHT) -> Json:
    own = _own_case(learner, variant)
    first = learner.tool("recall", {"case": _enter_again(learner, own)})["data"]["precedents"][0]
    return {"case": first["id"], "minutes": first["outcome"]["final_delay"] - first["delay"]}


@exercise(
    "Read a precedent",
    hint="A chip opens its case, which shows the delay as announced and as it ended.",
    solution=_read_the_nearest,
    variants=drawn.READ,
    datasets=EXAMPLES,
)
def read_a_precedent(
    world: Reader, response: Nearest, *, variant: Json = ANY_FLIGHT
) -> Iterator[Check]:
    """Enter a disruption of your own. Which precedent ranks first for it, and by how much did that
    one's delay grow beyond what was announced?
    """
    rows = [r for r in world.read(grading.LATEST_ENTERED) if _counts(variant, r["case"]["flight"])]
    yield Check(bool(rows), 2, "Enter the disruption first, and no other after it.")
    for row in rows:
        found = Search(world, summary(Disruption(**row["case"])), 1).precedents()
        named = bool(found) and response.case.upper() == found[0].id
        yield Check(named, 4, "That is not the first precedent of your latest disruption.")
        grew = named and response.minutes == slip(found[0])
        yield Check(grew, 4, "Take its announced delay from its final one.")


def _closed(world: Reader, variant: Json) -> list[Json]:
    rows = world.read(reads.CLOSED, since=1, most=MAX_GRADED)
    return [row["case"] for row in rows if _counts(variant, row["case"]["flight"])]


def _handle_and_close(learner: Learner, *, variant: Json = ANY_FLIGHT) -> None:
    own = _own_case(learner, variant)
    learner.approve(_handle(learner, own)["decision_id"])
    learner.tool("close_case", {"case": own})


@exercise(
    "Leave nobody behind",
    hint="Coverage says what each party still lacks: a flight, a hotel or priority handling.",
    solution=_handle_and_close,
    variants=drawn.NOBODY_BEHIND,
    datasets=EXAMPLES,
)
def leave_nobody_behind(
    world: Reader, _: NoArguments, *, variant: Json = ANY_FLIGHT
) -> Iterator[Check]:
    """Handle a case in which passengers miss their connection, and close it with no gap."""
    closed = _closed(world, variant)
    missed = [
        case
        for case in closed
        if any(party["misses"] for party in world.read(reads.COVERAGE, id=case["id"]))
    ]
    yield Check(bool(missed), 4, "No such case with a missed connection has been closed.")
    yield Check(any(not case["gap_reason"] for case in missed), 6, "Close one that has no gap.")


def _rebook_elsewhere(learner: Learner, *, variant: Json = ANY_FLIGHT) -> None:
    own = _own_case(learner, variant)
    proposals = _handle(learner, own)["proposals"]
    proposed = next(each for each in proposals if each["action"]["kind"] in ("rebook", "hold"))
    action, flights = proposed["action"], learner.tool("case", {"case": own})["data"]["flights"]
    going = next(each for each in flights if each["id"] == action["flight"])
    others = [f for f in flights if f["destination"] == going["destination"] and f != going]
    changed = {"minutes": 1} if action["kind"] == "hold" else {"flight": others[-1]["id"]}
    edit = {
        "case": own,
        "action": action | changed,
        "instead_of": action,
        "leans_on": [chip["id"] for chip in proposed["cites"]],
        "reason": "They asked to travel in the morning.",
    }
    learner.approve(learner.run("amend", edit)["result"]["decision_id"])
    learner.approve(_handle(learner, own)["decision_id"])


@exercise(
    "Know better",
    hint="A party that you move to tomorrow needs a hotel too. Handle the case again.",
    solution=_rebook_elsewhere,
    variants=drawn.KNOW_BETTER,
    datasets=EXAMPLES,
)
def know_better(world: Reader, _: NoArguments, *, variant: Json = ANY_FLIGHT) -> Iterator[Check]:
    """Edit a proposed action, say why, and still leave nobody in that case unhandled."""
    edited = [row for row in world.read(grading.EDITED) if _counts(variant, row["flight"])]
    yield Check(bool(edited), 3, "No proposal on such a case has been edited and approved.")
    explained = [row["id"] for row in edited if row["explained"]]
    yield Check(bool(explained), 2, "Give your edit a reason.")
    gaps = ([p for p in world.read(reads.COVERAGE, id=name) if p["lacks"]] for name in explained)
    yield Check(not all(gaps), 5, "The edited case must have nobody unhandled.")


def _close_and_cite(learner: Learner, *, variant: Json = ANY_FLIGHT) -> None:
    own = _own_case(learner, variant)
    _handle_and_close(learner, variant={"case": own})
    # A flight that was held for the first case would leave nothing to propose at the same hour.
    for later in (0, 90):
        again = _enter_again(learner, own, later)
        while (handled := _handle(learner, again))["decision_id"]:
            if any(chip["id"] == own for each in handled["proposals"] for chip in each["cites"]):
                learner.approve(handled["decision_id"])
                return
            # A case whose delay grew much is cited only for a flight that leaves late enough.
            learner.reject(handled["decision_id"], "That connection is too tight.")


@exercise(
    "Teach the desk",
    hint="Describe the new disruption in much the same words as the one that you closed.",
    solution=_close_and_cite,
    variants=drawn.TEACH,
    datasets=EXAMPLES,
)
def teach_the_desk(world: Reader, _: NoArguments, *, variant: Json = ANY_FLIGHT) -> Iterator[Check]:
    """Close a case. Then enter a disruption like it, and approve an action that cites yours."""
    yield Check(bool(_closed(world, variant)), 3, "No such case has been closed here.")
    cited = any(_counts(variant, row["flight"]) for row in world.read(grading.LEARNT_FROM))
    yield Check(cited, 7, "No approved action cites your case.")


def _overrule_twice(learner: Learner, *, variant: Json = ANY_FLIGHT) -> Json:
    own = _own_case(learner, variant)
    for case in (own, _enter_again(learner, own)):
        learner.reject(_handle(learner, case)["decision_id"], "That day was nothing like this one.")
    found = learner.tool("recall", {"case": own, "most": 20})["data"]["precedents"]
    return {"case": max(found, key=lambda each: each["rejected"])["id"]}


class Sunk(Arguments):
    case: Label = Field(title="That precedent's id")


@exercise(
    "Sink a precedent",
    hint="A precedent counts each case once. Enter a second disruption like the first.",
    solution=_overrule_twice,
    variants=drawn.SINK,
    datasets=EXAMPLES,
)
def sink_a_precedent(
    world: Reader, response: Sunk, *, variant: Json = ANY_FLIGHT
) -> Iterator[Check]:
    """On two different cases, reject actions that cite the same precedent. Which one is it?"""
    twice = [
        row["id"]
        for row in world.read(grading.OVERRULED)
        if row["cases"] >= 2 and any(_counts(variant, each) for each in row["flights"])
    ]
    yield Check(bool(twice), 6, "No precedent has been rejected on two such cases.")
    yield Check(response.case.upper() in twice, 4, "Name one that “What moved” shows sinking.")


EXERCISES: list[Exercise[Any]] = [
    read_a_precedent,
    leave_nobody_behind,
    know_better,
    teach_the_desk,
    sink_a_precedent,
]
