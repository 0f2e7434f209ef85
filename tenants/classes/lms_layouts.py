"""Grades as each LMS imports them, with the ids that its own export brought in as the roster."""

from collections import Counter
from typing import Literal

from forkyard.assignments import stored
from forkyard.assignments.scores import standings
from forkyard.classes import board, seats
from forkyard.core.services import Services
from forkyard.errors import Conflict
from forkyard.kit.tables.writing import Value, write_csv
from forkyard.kit.wording import listing
from tenants.classes import learners, seat_list
from tenants.classes.learners import Learner

Layout = Literal["canvas", "brightspace", "moodle", "blackboard"]
Named = tuple[dict[str, str], str]
"""A person's ids by their headers, and their seat."""

_CANVAS_IDS = "Student", "ID", "SIS User ID", "SIS Login ID", "Section"
_NEEDS: dict[Layout, str] = {
    "canvas": "ID, SIS User ID or SIS Login ID",
    "brightspace": "OrgDefinedId or Username",
    "moodle": "ID number or Email address",
    "blackboard": "Username",
}


def as_csv(services: Services, class_id: str, layout: Layout) -> bytes:
    rows = _sheet(services, class_id, layout)
    return write_csv(rows, blank="-" * (layout == "moodle"), quoted=layout == "blackboard")


def _sheet(services: Services, class_id: str, layout: Layout) -> list[list[Value]]:
    """A column for the exercises and for each assignment, and a row for each person it can name."""
    store = services.store
    seated, records = (
        seats.of_class(store, class_id).values(),
        learners.of_class(store.config, class_id),
    )
    now_at = board.read(services, class_id, lambda seat: "")
    tried = {s.id: s.score for s in now_at.seats if any(task.attempts for task in s.tasks)}
    columns: list[tuple[str, int, dict[str, float]]] = []
    if now_at.tasks:
        columns.append(("Forkyard exercises", now_at.points, {**tried}))
    for each in (each for each in stored.of_class(store, class_id) if each.spec.published):
        scores = {key: s.total for key, s in standings(store, each, seated).items() if s.is_scored}
        # An LMS goes by a column's title.
        alike = sum(title.startswith(each.spec.title) for title, _, _ in columns)
        repeated = each.spec.title in (*_CANVAS_IDS, *(title for title, _, _ in columns))
        columns.append((each.spec.title + f" #{alike + 1}" * repeated, each.points, scores))
    people = sorted(((learners.of_seat(s, records), s.id) for s in seated), key=lambda p: p[0].name)
    named = [(ids, seat) for person, seat in people if (ids := _ids(layout, person))]
    if not named:
        detail = f"{layout.title()} finds people by {_NEEDS[layout]}, which the roster lacks."
        raise Conflict(f"{detail} Import its own export as the roster.", code="no_lms_ids")
    if layout == "moodle":
        named = _without_blanks(named)
    scored = {seat for _, _, scores in columns for seat in scores}
    _check_none_left_out(services, class_id, layout, scored - {seat for _, seat in named})
    heads, is_brightspace = list(named[0][0]), layout == "brightspace"
    titles = [f"{title} Points Grade" if is_brightspace else title for title, _, _ in columns]
    rows: list[list[Value]] = [[*heads, *titles, *["End-of-Line Indicator"] * is_brightspace]]
    if layout == "canvas":
        rows.append(["Points Possible", *[None] * (len(heads) - 1), *(p for _, p, _ in columns)])
    for ids, seat in named:
        rows.append(
            [*ids.values(), *(each.get(seat) for _, _, each in columns), *"#" * is_brightspace]
        )
    return rows


def _check_none_left_out(services: Services, class_id: str, layout: Layout, out: set[str]) -> None:
    """A guest may be left out, but not someone whom the LMS would then have no score for."""
    listed = [each for each in seat_list.entries(services.store, class_id) if each.id in out]
    if names := [each.name for each in listed if each.unconfirmed]:
        detail = f"The file would lack the scores of {listing(names)}."
        raise Conflict(f"{detail} Say who that is, under Seats.", code="unconfirmed_seats")
    if names := [each.name for each in listed if each.on_roster and not each.left]:
        detail = f"{layout.title()} can't find {listing(names)} by the id that the other rows have."
        raise Conflict(f"{detail} Import a roster that has theirs.", code="no_lms_ids")


def _without_blanks(named: list[Named]) -> list[Named]:
    """Moodle gives the scores of a row whose id is blank to the person in the row before it."""
    counts = Counter(head for ids, _ in named for head, value in ids.items() if value)
    heads = [head for head in named[0][0] if counts[head] == max(counts.values())]
    if max(counts.values()) < len(named):
        heads = heads[:1]
    return [({head: ids[head] for head in heads}, seat) for ids, seat in named if ids[heads[0]]]


def _ids(layout: Layout, person: Learner) -> dict[str, str]:
    """The cells before the scores, or none if the LMS couldn't tell who this is."""
    own = person.columns.get
    # A roster's id is the institution's, unless it came from a column that says otherwise.
    is_canvas = {"student", "id", "section"} <= person.columns.keys()
    others = own("id", "") * is_canvas, own("username"), own("sis_login_id")
    student_id = "" if person.student_id in others else person.student_id.removeprefix("#")
    student_id = own("sis_user_id") or own("org_defined_id") or own("id_number") or student_id
    if layout == "canvas":
        # Canvas trusts ID over all else, and only its own export has its ids there.
        keys = {
            "ID": own("id", "") * is_canvas,
            "SIS User ID": student_id,
            "SIS Login ID": own("sis_login_id", ""),
        }
        cells = {"Student": person.name, **keys, "Section": own("section", "")}
    elif layout == "brightspace":
        cells = keys = {"OrgDefinedId": student_id, "Username": own("username", "")}
    elif layout == "moodle":
        cells = keys = {"ID number": student_id, "Email address": person.email}
    else:
        cells = keys = {"Username": own("username", "")}
    return cells if any(keys.values()) else {}
