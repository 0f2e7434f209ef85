"""A class's seats as staff see them: who is in each, and which may be one learner's twice."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from forkyard.classes import seats
from forkyard.classes.seats import NoSuchSeat, Seat
from forkyard.storage.store import Store, hashed, moment
from tenants.classes import learners, matching
from tenants.classes.learners import Learner
from tenants.classes.records import SeatEntry, SeatMatch


def entries(store: Store, class_id: str) -> list[SeatEntry]:
    """The class's seats, sorted by name."""
    stored = seats.of_class(store, class_id, merged_too=True)
    records = learners.of_class(store.config, class_id)
    seated = {key: seat for key, seat in stored.items() if seat.merged_into is None}
    people = {key: learners.of_seat(seat, records) for key, seat in seated.items()}
    merged = {
        key: [records[i].name for i in seat.ids if i in records and i != people[key].id]
        for key, seat in seated.items()
    }
    # Whoever joined under a nickname once will use it on their next device too.
    known_as = {
        key: replace(person, former_names=[*person.former_names, *merged[key]])
        for key, person in people.items()
    }
    matches = _matches(seated, known_as)
    has_roster = any(person.on_roster for person in people.values())
    listed = []
    for key, seat in seated.items():
        person = people[key]
        # The row's own code, which stays with the row if a merge is undone.
        code = seats.code_of(store, stored[person.id].salt)
        unseen = has_roster and not person.on_roster and person.kept_apart_from is None
        listed.append(
            SeatEntry(
                id=key,
                name=person.name,
                email=person.email,
                student_id=person.student_id,
                on_roster=person.on_roster,
                joined_at=moment(seat.joined_at) if seat.joined_at else None,
                code=code,
                left=seat.left,
                mailed=person.mailed_code == mailing_of(code, person.email),
                merged=merged[key],
                unconfirmed=seat.joined_at is not None and (unseen or bool(matches.get(key))),
                matches=matches.get(key, []),
            )
        )
    return sorted(listed, key=lambda each: (each.name.casefold(), each.id))


def entry(store: Store, class_id: str, seat_id: str) -> SeatEntry:
    for each in entries(store, class_id):
        if each.id == seat_id:
            return each
    raise NoSuchSeat


def mailing_of(code: str, email: str) -> str:
    return hashed(code, email)


def _differ(one: Learner, other: Learner) -> bool:
    """Off the roster, only single sign-on gives an address, and it is a verified one."""
    return bool(one.email and other.email and one.email != other.email)


def _matches(
    seated: Mapping[str, Seat], people: Mapping[str, Learner]
) -> dict[str, list[SeatMatch]]:
    """For each typed name, the rows that it may mean, or failing that the other typed names."""
    typed = {key: person for key, person in people.items() if not person.on_roster}
    roster = matching.Index({key: person for key, person in people.items() if person.on_roster})
    others = matching.Index(typed)
    rows = {key: roster.like(person) for key, person in typed.items()}
    claims = Counter(row for found in rows.values() for row in found)
    matches = {}
    for key, person in typed.items():
        matches[key] = [
            SeatMatch(
                seat=row,
                by=likeness,
                sure=len(rows[key]) == claims[row] == 1
                and seated[row].joined_at is None
                and matching.is_close(person, likeness)
                and not _differ(person, people[row]),
            )
            for row, likeness in rows[key].items()
        ] or [
            SeatMatch(seat=other, by=likeness, sure=False)
            for other, likeness in others.like(person, by_part=False).items()
            if key not in (typed[other].kept_apart_from or ()) and not _differ(person, typed[other])
        ]
    return matches
