"""One assignment's scores, beside the names from MongoDB."""

from forkyard.assignments import insight
from forkyard.assignments.marking import Marker
from forkyard.assignments.records import Insight
from forkyard.assignments.views import in_zone, title_of
from forkyard.classes import classes, seats, teams
from forkyard.kit.tables.writing import Value
from tenants.classes import learners, seat_list
from tenants.classes.grades import warnings_about


def named_insight(marker: Marker) -> Insight:
    records = learners.of_class(marker.services.store.config, marker.assignment.classroom)
    return insight.read(marker, lambda seat: learners.of_seat(seat, records).name)


def sheet(marker: Marker) -> list[list[Value]]:
    """A header, and a row for every seat. Times are in the class's zone, with their offsets."""
    store, assignment, class_id = (
        marker.services.store,
        marker.assignment,
        marker.assignment.classroom,
    )
    zone, seated = classes.get(store, class_id).time_zone, seats.of_class(store, class_id)
    found, names = (
        insight.settled_standings(marker, seated.values()),
        teams.names_in(store, class_id),
    )
    people = [each for each in seat_list.entries(store, class_id) if each.id in found]
    warnings, claimed = warnings_about(people)

    def time(at: int | None) -> str | None:
        return when.isoformat(" ", "seconds") if (when := in_zone(at, zone)) else None

    header: list[Value] = ["Name", "Email", "Student ID", "Seat", "Team", "Due"]
    for number, task in enumerate(assignment.spec.tasks, 1):
        title = f"{number}. {task.title}" if task.title else title_of(task, number)
        header += [
            f"{title} ({task.points})",
            *(f"{title}: {n}" for n in ("attempts", "arrived", "note")),
        ]
    rows = [[*header, "Total", "Out of", "Check"]]
    for person in people:
        standing, team = found[person.id], names.get(seated[person.id].team or "")
        row: list[Value] = [person.name, person.email, person.student_id, f"seat-{person.id}"]
        row += [team if assignment.spec.teams else None, time(standing.due_at)]
        for task in assignment.spec.tasks:
            made, override = standing.at_task(task), standing.override(task)
            best = standing.counted(task) or (made[-1] if made else None)
            notes = (
                best and standing.is_late(best) and f"Late, {standing.penalty(best)}% off.",
                made and made[-1].share is None and "The latest is not yet marked.",
                override and f"Overridden: {override.comment}",
            )
            said = " ".join(note for note in notes if isinstance(note, str)) or None
            row += [standing.score(task), len(made), time(best.arrived_at if best else None), said]
        total = None if person.id in claimed and not standing.total else standing.total
        rows.append([*row, total, assignment.points, warnings.get(person.id)])
    return rows
