"""Sends scores to an LMS's gradebook.

Nothing is queued. Each round compares the graph's scores with those that were sent, so whatever
was down, the latest score is the last to arrive.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem

from forkyard.assignments import stored
from forkyard.assignments.scores import standings
from forkyard.classes import board, seats
from forkyard.core.services import Services
from forkyard.settings.config import Config
from forkyard.storage.store import hashed, moment
from tenants.connection import accounts_database, now
from tenants.lti.calling import Connector, PlatformFailed, failures_explained
from tenants.lti.claims import LTI
from tenants.lti.courses import EXERCISES, MAX_LINKS_TO_ONE, Course, Delivery, Member

SCOPES = [f"{LTI}-ags/scope/{name}" for name in ("lineitem", "lineitem.readonly", "score")]
SENT_IN_A_ROUND = 300
_CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"

Column = tuple[str, int, dict[str, tuple[float, int | None]]]
"""Its id, its points, and each seat's score with the time at which its work arrived."""


def titles(services: Services, class_id: str) -> dict[str, str]:
    listed = stored.of_class(services.store, class_id)
    return {EXERCISES: "Exercises"} | {each.id: each.spec.title for each in listed}


def note_changes(services: Services, course: Course) -> None:
    """Mark each score that differs from the one that was last sent as waiting."""
    store = services.store
    seated = seats.of_class(store, course.classroom).values()
    now_in = {each: seat.id for seat in seated for each in seat.ids}
    with accounts_database(store.config):
        members = list(Member.objects(classroom=course.classroom, course=course.id, role="learner"))
        known = {each.id: each for each in Delivery.objects(course=course.id)}
        for column, points, scores in _columns(services, course):
            seated_members = (each for each in members if each.seat in now_in)
            for member, url in product(seated_members, course.columns[column] or [""]):
                key, seat_id = hashed(course.id, column, member.user, url), now_in[member.seat]
                score, handed_in_at = scores.get(seat_id, (None, None))
                old = known.pop(key, None)
                if (old.score, old.points) == (score, points) if old else score is None:
                    continue
                about = {"user": member.user, "seat": seat_id, "column": column, "url": url}
                given = {"score": score, "points": points, "handed_in_at": handed_in_at}
                first = not old or old.is_first
                Delivery(
                    id=key, course=course.id, is_first=first, at=now(), **about, **given
                ).save()
        # Their learner has left, or their assignment or its column is gone.
        Delivery.objects(id__in=list(known), state__ne="sent").delete()


def find_columns(services: Services, course: Course, connector: Connector, *, anew: bool) -> None:
    """Find those that deep linking made, and make any that a launch wanted and the LMS lacks."""
    listed = [a for a in stored.of_class(services.store, course.classroom) if a.spec.published]
    lacking = [each for each in listed if not course.columns.get(each.id)]
    service = _service(course, connector)
    if not ((anew or lacking) and course.lineitems_url and service.can_read_lineitem()):
        return
    with failures_explained():
        present = {item["id"]: item.get("resourceId") for item in service.get_lineitems()}
        for each in lacking:
            if each.id in course.columns and each.id not in present.values():
                item = column_for(each.id, each.spec.title, each.points)
                present[str(service.create_lineitem(item).get_id())] = each.id
    with accounts_database(services.store.config):
        # An LMS may list a column under another address, so one is dropped only after a 404.
        failing = Delivery.objects(course=course.id, reason__contains=" 404:").distinct("url")
        for column in (EXERCISES, *(each.id for each in listed)):
            known = course.columns.get(column, [])
            kept = [url for url in known if url in present or url not in failing]
            found = [url for url, own in present.items() if own == column and url not in kept]
            if (urls := [*kept, *found][:MAX_LINKS_TO_ONE]) != known:
                course.modify(
                    **{f"columns__{column}": urls} if urls else {f"unset__columns__{column}": True}
                )


def column_for(column: str, title: str, points: int) -> LineItem:
    return LineItem().set_resource_id(column).set_label(title).set_score_maximum(points)


def send_waiting(config: Config, course: Course, connector: Connector) -> None:
    """Oldest first. It stops at the first that may succeed later."""
    service = _service(course, connector)
    with accounts_database(config):
        waiting = Delivery.objects(course=course.id, state="waiting", url__ne="")
        for delivery in list(waiting.order_by("at").limit(SENT_IN_A_ROUND)):
            try:
                with failures_explained():
                    service.put_grade(_grade(delivery), LineItem().set_id(delivery.url))
                delivery.modify(state="sent", is_first=False, reason="", at=now())
            except PlatformFailed as failure:
                if not failure.refused:
                    raise
                delivery.modify(state="refused", reason=failure.detail, at=now())


def _grade(delivery: Delivery) -> Grade:
    # An LMS ignores a score that is no later than the one that it has.
    grade = (
        Grade().set_user_id(delivery.user).set_timestamp(now().isoformat(timespec="milliseconds"))
    )
    if delivery.score is None:
        return grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
    grade.set_score_given(delivery.score).set_score_maximum(delivery.points)
    # Otherwise Canvas calls a regrade late, and counts each change against a limit on attempts.
    handed_in = moment(delivery.handed_in_at) if delivery.handed_in_at else delivery.at
    grade.set_submitted_at(handed_in.isoformat(timespec="milliseconds"))
    grade.set_extra_claims({_CANVAS_SUBMISSION: {"new_submission": delivery.is_first}})
    # Moodle takes no score that is only pending.
    return grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")


def _service(course: Course, connector: Connector) -> AssignmentsGradesService:
    scopes = [each for each in course.scopes if each in SCOPES]
    about: Any = {"scope": scopes, "lineitems": course.lineitems_url}
    return AssignmentsGradesService(connector, about)


def _columns(services: Services, course: Course) -> Iterator[Column]:
    store, class_id = services.store, course.classroom
    seated = seats.of_class(store, class_id).values()
    if EXERCISES in course.columns:
        now_at = board.read(services, class_id, lambda seat: "")
        tried = (seat for seat in now_at.seats if any(task.attempts for task in seat.tasks))
        yield EXERCISES, now_at.points, {seat.id: (seat.score, None) for seat in tried}
    for assignment in stored.of_class(store, class_id):
        if assignment.spec.published and assignment.id in course.columns:
            found = standings(store, assignment, seated).items()
            yield (
                assignment.id,
                assignment.points,
                {key: (each.total, each.handed_in_at) for key, each in found if each.is_scored},
            )
