"""The grade sheet: names from MongoDB, beside scores from the class's results graph."""

from collections import defaultdict
from collections.abc import Sequence

from forkyard.assignments import effort, stored
from forkyard.assignments.scores import standings, tidy
from forkyard.classes import board, seats
from forkyard.classes.records import Board
from forkyard.core.services import Services
from forkyard.kit.tables.writing import Value
from tenants.classes import learners, matching, seat_list
from tenants.classes.records import SeatEntry


def named_board(services: Services, class_id: str) -> Board:
    records = learners.of_class(services.store.config, class_id)
    return board.read(
        services, class_id, lambda s: learners.of_seat(s, records).name, effort.of_class
    )


def sheet(services: Services, class_id: str) -> list[list[Value]]:
    """A header, and a row for every seat. A task that was never attempted is left blank."""
    people = {each.id: each for each in seat_list.entries(services.store, class_id)}
    scores = board.read(services, class_id, lambda seat: "")
    results = {seat.id: seat for seat in scores.seats}
    warnings, claimed = warnings_about(list(people.values()))
    tasks = [f"{task.title} ({task.points})" for task in scores.tasks]
    seated = seats.of_class(services.store, class_id).values()
    published = [each for each in stored.of_class(services.store, class_id) if each.spec.published]
    assigned = [standings(services.store, each, seated) for each in published]
    tasks += [f"{each.spec.title} ({each.points})" for each in published]
    points = scores.points + sum(each.points for each in published)
    header = ["Name", "Email", "Student ID", "Seat", "Joined", *tasks, "Total", "Out of"]
    rows: list[list[Value]] = [[*header, *(["Check"] if warnings else [])]]
    for person in people.values():
        if (seat := results.get(person.id)) is None:
            continue
        own = [each[seat.id] for each in assigned if seat.id in each]
        total = tidy(seat.score + sum(each.total for each in own))
        rows.append(
            [
                *(person.name, person.email, person.student_id),
                # With its prefix, a spreadsheet can't take an id for a number.
                *(f"seat-{seat.id}", "yes" if seat.joined else "no"),
                *(task.score if task.attempts else None for task in seat.tasks),
                *(each.total if each.attempts or each.total else None for each in own),
                # Their work seems to be in another seat, so a 0 would be wrong.
                None if seat.id in claimed and not total else total,
                points,
                *([warnings.get(seat.id)] if warnings else []),
            ]
        )
    return rows


def warnings_about(people: Sequence[SeatEntry]) -> tuple[dict[str, str], set[str]]:
    """What to check, by seat, and the rows of the roster that a typed name seems to mean."""
    by_id, alike = {each.id: each for each in people}, defaultdict[str, set[str]](set)
    for person in people:
        for match in person.matches:
            alike[person.id].add(match.seat)
            alike[match.seat].add(person.id)
    doubtful = any(
        each.unconfirmed and all(match.by == "part_of_name" for match in each.matches)
        for each in people
    )
    warnings = {}
    for person in people:
        if others := sorted(alike.get(person.id, ()))[: matching.MAX_MATCHES]:
            names = " or ".join(f"{by_id[each].name} (seat-{each})" for each in others)
            warnings[person.id] = f"May be the same person as {names}. Merge or keep apart."
        elif person.unconfirmed:
            warnings[person.id] = "Typed a name that is not on the roster. Merge or keep apart."
        elif doubtful and person.on_roster and not person.joined_at:
            warnings[person.id] = "May have joined under one of the unconfirmed names."
    return warnings, {each for each in alike if by_id[each].on_roster}
