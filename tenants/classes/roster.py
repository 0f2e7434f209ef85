"""Merges a roster into a class. It adds seats and fills in details, and never removes a seat.

It leaves alone the seats of people who typed a name: that is no proof of who they are. One that
single sign-on made becomes the row that has its verified address.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from forkyard.access import controls
from forkyard.classes import seats
from forkyard.classes.seats import ClassFull
from forkyard.core.services import Services
from forkyard.kit.models import copied
from forkyard.storage.notifications import board_group
from forkyard.storage.store import hashed
from tenants.classes import learners, matching
from tenants.classes.learners import Learner, name_key
from tenants.classes.records import RosterProblem, RosterReport, RosterRow
from tenants.classes.roster_file import Person, read_roster

Action = Literal["add", "update", "none"]

# The surest way to recognise a person comes first.
_MATCH_KEYS: list[Callable[[Person | Learner], str]] = [
    lambda each: each.student_id.casefold(),
    lambda each: each.email.casefold(),
    lambda each: name_key(each.name),
]


def merge(services: Services, class_id: str, content: bytes, *, apply: bool) -> RosterReport:
    store = services.store
    most = controls.limits(store).seats_per_class
    file = read_roster(content, most)
    known = learners.of_class(store.config, class_id)
    rows = [each for each in known.values() if each.on_roster]
    unclaimed = {each.email.casefold() for each in file.people} - {row.email for row in rows} - {""}
    signed_on = [each for each in known.values() if not each.on_roster and each.email in unclaimed]
    plan = _plan(class_id, _with_stored_ids(file.people, rows), [*rows, *signed_on])
    added = [learner.id for learner, action in plan if action == "add"]
    if added and len(rows) + len(added) > most:
        raise ClassFull(most)
    seated = (learners.of_seat(seat, known) for seat in seats.of_class(store, class_id).values())
    typed = [each for each in seated if not each.on_roster and each not in signed_on]
    joined_as = _joined_as(typed, [learner for learner, _ in plan])
    if apply:
        seats.add(store, class_id, added)
        learners.save(store.config, class_id, (each for each, action in plan if action != "none"))
        services.notify(board_group(class_id))
    counts = Counter(action for _, action in plan)
    return RosterReport(
        applied=apply,
        added=counts["add"],
        updated=counts["update"],
        unchanged=counts["none"],
        columns=file.columns,
        rows=[
            copied(RosterRow, _noted(person, joined_as.get(learner.id)), action=action)
            for person, (learner, action) in zip(file.people, plan, strict=True)
        ],
        problems=[RosterProblem(**vars(problem)) for problem in file.problems],
    )


def _with_stored_ids(people: Sequence[Person], rows: Sequence[Learner]) -> list[Person]:
    """A roster that 0.1.0 stored has kept the # before its ids, and must still be recognised."""
    stored = {row.student_id for row in rows}
    return [
        replace(each, student_id=marked) if (marked := f"#{each.student_id}") in stored else each
        for each in people
    ]


def _joined_as(typed: Sequence[Learner], rows: Sequence[Learner]) -> dict[str, str]:
    """For each row that someone seems to have joined as, the name that they typed."""
    index = matching.Index({row.id: row for row in rows})
    return {row_id: each.name for each in typed for row_id in index.like(each)}


def _noted(person: Person, typed: str | None) -> Person:
    if typed is None:
        return person
    note = f"Someone has joined as “{typed}”. If it is them, confirm it to give them this row."
    return replace(person, note=f"{person.note} {note}".strip())


def _plan(
    class_id: str, people: Sequence[Person], rows: Sequence[Learner]
) -> list[tuple[Learner, Action]]:
    matches, taken = _match(class_id, people, rows), {each.id for each in rows}
    plan: list[tuple[Learner, Action]] = []
    for index, person in enumerate(people):
        if old := matches.get(index):
            new = replace(
                old,
                name=old.name if _keeps_name(class_id, person, old) else person.name,
                email=person.email or old.email,
                student_id=person.student_id or old.student_id,
                on_roster=True,
                columns=old.columns | person.columns,
            )
            plan.append((new, "none" if new == old else "update"))
        else:
            seat_id = _seat_id(class_id, person)
            while seat_id in taken:
                seat_id = hashed(seat_id)[:24]
            taken.add(seat_id)
            plan.append(
                (
                    Learner(
                        seat_id,
                        person.name,
                        person.email,
                        person.student_id,
                        True,
                        columns=person.columns,
                    ),
                    "add",
                )
            )
    return plan


def _seat_id(class_id: str, person: Person) -> str:
    """An id derived from the person, so that two imports at once make no second seat."""
    return hashed(class_id, *(key_of(person) for key_of in _MATCH_KEYS))[:24]


def _keeps_name(class_id: str, person: Person, old: Learner) -> bool:
    """Whether the file has no name for them, or one that staff have corrected since."""
    if not person.named or person.name in old.former_names:
        return True
    key = name_key(person.name)
    was_called = key in map(name_key, old.former_names) or old.id == _seat_id(class_id, person)
    return was_called and key != name_key(old.name)


def _match(class_id: str, people: Sequence[Person], rows: Sequence[Learner]) -> dict[int, Learner]:
    """The row that each person has already, by their place in the list."""
    matches: dict[int, Learner] = {}

    def pair(
        key_of: Callable[[Person], str],
        keys_of: Callable[[Learner], Iterable[str]],
        surer: Sequence[Callable[[Person | Learner], str]],
    ) -> None:
        taken, having = {each.id for each in matches.values()}, defaultdict(list)
        for row in rows:
            for each in filter(None, keys_of(row)):
                having[each].append(row)
        for index, person in enumerate(people):
            for row in having[key_of(person)] if index not in matches else ():
                # Namesakes with different ids are different people.
                if row.id not in taken and not any(each(person) and each(row) for each in surer):
                    matches[index] = row
                    taken.add(row.id)
                    break

    by_id, by_email, by_name = _MATCH_KEYS
    pair(by_id, lambda row: [by_id(row)], [])
    pair(by_email, lambda row: [by_email(row)], [by_id])
    # A seat's id tells what its row first said, whatever it has been renamed to.
    pair(lambda person: _seat_id(class_id, person), lambda row: [row.id], [by_id, by_email])
    pair(by_name, lambda row: [by_name(row)], [by_id, by_email])
    pair(by_name, lambda row: map(name_key, row.former_names), [by_id, by_email])
    return matches
