"""Marks an assignment's attempts again after a task was mended. A worker does it, as a job."""

from collections.abc import Mapping
from typing import Any

from forkyard.assignments import attempts, stored, submissions
from forkyard.assignments.marking import Marker
from forkyard.assignments.records import RegradeReport, ScoreChange
from forkyard.assignments.scores import standings
from forkyard.classes import seats
from forkyard.classes.staff_operations import announce_to_class
from forkyard.core.services import Services
from forkyard.jobs import job_queue
from forkyard.jobs.job_queue import Job, JobRecord
from forkyard.kit.importing import Progress
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import hashed, moment

KIND = "regrade"


def regrade(marker: Marker, owner: str, key: str | None) -> JobRecord:
    store, assignment = marker.services.store, marker.assignment
    job_id = hashed(assignment.id, IdempotencyKey.of(key).key)[:24]
    task = {"class": assignment.classroom, "assignment": assignment.id}
    job = job_queue.add(
        store, job_id, kind=KIND, owner=owner, title=assignment.spec.title, task=task
    )
    stored.note_regrade(store, assignment, job_id)
    marker.services.dispatcher.send_job()
    return JobRecord.of(job)


def work(services: Services, job: Job, progress: Progress) -> Mapping[str, Any]:
    """If it is stopped, it reports what it changed so far, and the next does the rest."""
    store = services.store
    assignment = stored.get(store, job.task["class"], job.task["assignment"])
    marker, before, done = Marker.of(services, assignment), _scores(services, assignment), 0
    due = attempts.outdated(
        marker, submissions.of_assignment(store, assignment.classroom, assignment.id)
    )
    try:
        for attempt in due:
            progress("Marking", done / len(due))
            attempts.mark_stored(marker, attempt)
            done += 1
    finally:
        changes = [
            ScoreChange(seat=seat, task=task, before=before[seat, task], after=score)
            for (seat, task), score in _scores(services, assignment).items()
            if before.get((seat, task), score) != score
        ]
        report = RegradeReport(at=moment(store.server.now()), attempts=done, changes=changes)
        stored.note_regrade(store, assignment, job.id, report)
        announce_to_class(services, assignment.classroom)
    return {}


def _scores(
    services: Services, assignment: stored.Assignment
) -> dict[tuple[str, str], float | None]:
    seated = seats.of_class(services.store, assignment.classroom).values()
    return {
        (seat, task.key): standing.score(task)
        for seat, standing in standings(services.store, assignment, seated).items()
        for task in assignment.spec.tasks
    }
