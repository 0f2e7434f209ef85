"""The grade sheet: names from MongoDB, beside scores from the class's results graph."""

from forkyard.kit.tables.writing import Value
from forkyard.runs.classes import board
from forkyard.runs.classes.records import Board
from forkyard.runs.yard import Yard
from tenants import learners
from tenants.learners import Learner


def named_board(yard: Yard, class_id: str) -> Board:
    people = learners.of_class(yard.store.config, class_id)
    return board.read(yard, class_id, {person.id: person.name for person in people})


def sheet(yard: Yard, class_id: str) -> list[list[Value]]:
    """A header, and a row for every seat. A task that was never attempted is left blank."""
    people = {person.id: person for person in learners.of_class(yard.store.config, class_id)}
    scores = board.read(yard, class_id, {key: person.name for key, person in people.items()})
    tasks = [f"{task.title} ({task.points})" for task in scores.tasks]
    rows: list[list[Value]] = [
        ["Name", "Email", "Student ID", "Seat", "Joined", *tasks, "Total", "Out of"]
    ]
    for seat in scores.seats:
        person = people.get(seat.id, Learner(seat.id, ""))
        rows.append(
            [
                *(person.name, person.email, person.student_id),
                # With its prefix, a spreadsheet can't take an id for a number.
                *(f"seat-{seat.id}", "yes" if seat.joined else "no"),
                *(task.score if task.attempts else None for task in seat.tasks),
                *(seat.score, scores.points),
            ]
        )
    return rows
