"""Builds what one seat is shown of an assignment. Nothing here reads a solution."""

from datetime import datetime
from zoneinfo import ZoneInfo

from forkyard.assignments.marking import Marker
from forkyard.assignments.records import LearnerAssignment, LearnerTask, ScoreOverride, TaskAttempt
from forkyard.assignments.scores import Standing, tidy
from forkyard.assignments.spec import TaskSpec
from forkyard.assignments.stored import Assignment, at
from forkyard.assignments.submissions import Submission, used_by_team
from forkyard.assignments.wording import PARAMETER, as_html, as_text
from forkyard.classes.seats import Seat
from forkyard.storage.store import moment

_UNMARKED = {
    "waiting": "It is being marked, and counts from when it arrived.",
    "for_staff": "Staff will mark it.",
    "faulty": "This task can't be marked at present, through no fault of yours. Your attempt is "
    "kept with its time, and will be marked once the task is mended.",
}


def seed_of(assignment: Assignment, seat: Seat) -> str:
    """The seat, or the team whose sandbox and variants it uses."""
    return (assignment.spec.teams and seat.team) or seat.id


def title_of(task: TaskSpec, number: int) -> str:
    return task.title or f"Task {number}"


def in_zone(when: int | None, zone: str) -> datetime | None:
    return moment(when).astimezone(ZoneInfo(zone)) if when else None


def attempt_record(standing: Standing, task: TaskSpec, attempt: Submission) -> TaskAttempt:
    marked = attempt.share is not None
    return TaskAttempt(
        id=attempt.id,
        arrived_at=moment(attempt.arrived_at),
        state=attempt.state,
        score=standing.earned(task, attempt) if marked else None,
        points=task.points,
        passed=attempt.share == 1,
        late=standing.is_late(attempt),
        penalty=standing.penalty(attempt),
        reasons=attempt.reasons if marked else [_UNMARKED[attempt.state]],
        response=attempt.response,
        revision=attempt.revision,
        by_teammate=attempt.made_by != attempt.seat,
    )


def learner_view(
    marker: Marker,
    standing: Standing,
    seed: str,
    zone: str,
    now: int,
    *,
    in_team: bool,
    shown: bool,
) -> LearnerAssignment:
    assignment, spec = marker.assignment, marker.assignment.spec
    tasks, store = enumerate(spec.tasks if shown else (), 1), marker.services.store
    used = used_by_team(store, assignment.classroom, assignment.id, seed) if in_team else {}
    return LearnerAssignment(
        id=assignment.id,
        title=spec.title,
        instructions_html=as_html(spec.instructions) if shown else "",
        scenario=marker.template.scenario,
        dataset=marker.template.dataset,
        time_zone=zone,
        opens_at=in_zone(at(spec.opens_at), zone),
        due_at=in_zone(standing.due_at, zone),
        closes_at=in_zone(standing.closes_at, zone),
        extended=bool(standing.extensions),
        open=shown,
        closed=standing.is_closed(now),
        late_penalty=spec.late_penalty,
        per_day=spec.per_day,
        teams=spec.teams,
        in_team=in_team,
        start=assignment.start.summary if assignment.start and shown else None,
        score=standing.total,
        points=assignment.points,
        tasks=[_task(marker, standing, task, n, seed, used.get(task.key, 0)) for n, task in tasks],
    )


def _task(
    marker: Marker, standing: Standing, task: TaskSpec, number: int, seed: str, by_team: int
) -> LearnerTask:
    values, attempts = marker.variant(task, seed), standing.at_task(task)
    title, brief, hint, schema = title_of(task, number), task.brief, task.hint, None
    # The others may be for the solution alone, such as a bound or the answer itself.
    named = {name: values[name] for name in PARAMETER.findall(brief) if name in values}
    if task.kind == "exercise":
        exercise = marker.exercise(task, values)
        title, hint, schema = (
            task.title or exercise.title,
            hint or exercise.hint,
            exercise.response_schema,
        )
        # Its text has names from the dataset, so it goes in as a value.
        brief, values, named = (
            f"{brief}\n\n{{{{exercise}}}}".strip(),
            {"exercise": exercise.brief},
            {},
        )
    limit, override = standing.limit(task), standing.override(task)
    used = max(len(attempts), by_team)
    return LearnerTask(
        id=task.key,
        kind=task.kind,
        title=as_text(title, values),
        brief=as_text(brief, values),
        brief_html=as_html(brief, values),
        hint=as_text(hint, values),
        points=task.points,
        parameters=named,
        choices=[as_text(choice, values) for choice in task.choices],
        input_schema=schema,
        score=standing.score(task),
        override=override
        and ScoreOverride(
            score=tidy(override.score or 0), comment=override.comment, at=moment(override.at)
        ),
        attempts_left=limit and max(limit - used, 0),
        attempts=[attempt_record(standing, task, each) for each in attempts],
    )
