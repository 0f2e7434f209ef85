"""Merges a roster into a class. It adds seats and fills in details, and never removes a seat."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Literal

from forkyard.runs.yard import Yard
from forkyard.sandbox import controls, seats
from forkyard.sandbox.seats import ClassFull
from forkyard.sandbox.store import hashed
from forkyard.settings.layer import board_group
from tenants import learners
from tenants.learners import Learner, name_key
from tenants.records import RosterProblem, RosterReport, RosterRow
from tenants.roster_file import Person, read_roster

Action = Literal["add", "update", "none"]

# The surest sign of being the same person comes first.
_SIGNS: list[Callable[[Person | Learner], str]] = [
    lambda each: each.student_id.casefold(),
    lambda each: each.email.casefold(),
    lambda each: name_key(each.name),
]


def merge(yard: Yard, class_id: str, content: bytes, *, apply: bool) -> RosterReport:
    store = yard.store
    most = controls.limits(store).seats_per_class
    file = read_roster(content, most)
    plan = _plan(class_id, file.people, learners.of_class(store.config, class_id))
    added = [learner.id for learner, action in plan if action == "add"]
    if added and len(seats.of_class(store, class_id).keys() | added) > most:
        raise ClassFull(most)
    if apply:
        seats.add(store, class_id, added)
        learners.save(store.config, class_id, (each for each, action in plan if action != "none"))
        yard.dispatcher.wake(board_group(class_id))
    counts = Counter(action for _, action in plan)
    return RosterReport(
        applied=apply,
        added=counts["add"],
        updated=counts["update"],
        unchanged=counts["none"],
        columns=file.columns,
        rows=[
            RosterRow(**asdict(person), action=action)
            for person, (_, action) in zip(file.people, plan, strict=True)
        ],
        problems=[RosterProblem(**vars(problem)) for problem in file.problems],
    )


def _plan(
    class_id: str, people: Sequence[Person], seated: Sequence[Learner]
) -> list[tuple[Learner, Action]]:
    matches, taken = _match(people, seated), {each.id for each in seated}
    plan: list[tuple[Learner, Action]] = []
    for index, person in enumerate(people):
        if old := matches.get(index):
            name = person.name if person.named else old.name
            email, student_id = person.email or old.email, person.student_id or old.student_id
            new = Learner(old.id, name, email, student_id, on_roster=True)
            plan.append((new, "none" if new == old else "update"))
        else:
            # Two imports at once make the same ids, and so no second seat.
            seat_id = hashed(class_id, *(sign(person) for sign in _SIGNS))[:24]
            while seat_id in taken:
                seat_id = hashed(seat_id)[:24]
            taken.add(seat_id)
            plan.append(
                (Learner(seat_id, person.name, person.email, person.student_id, True), "add")
            )
    return plan


def _match(people: Sequence[Person], seated: Sequence[Learner]) -> dict[int, Learner]:
    """The seat that each person has already, by their place in the list."""
    matches: dict[int, Learner] = {}
    for rank, sign in enumerate(_SIGNS):
        matched, free = {each.id for each in matches.values()}, defaultdict(list)
        for learner in sorted(seated, key=lambda each: not each.on_roster):
            if learner.id not in matched and sign(learner):
                free[sign(learner)].append(learner)
        for index, person in enumerate(people):
            for learner in free[sign(person)] if index not in matches else ():
                # Namesakes with different ids are different people.
                if not any(surer(person) and surer(learner) for surer in _SIGNS[:rank]):
                    matches[index] = learner
                    free[sign(person)].remove(learner)
                    break
    return matches
