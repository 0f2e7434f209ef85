"""How a class is getting on with one assignment."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from statistics import fmean

from forkyard.assignments import attempts, stored
from forkyard.assignments.marking import Marker
from forkyard.assignments.records import Insight, ScoreCount, SeatScores, TaskInsight, WrongAnswer
from forkyard.assignments.scores import Standing, standings
from forkyard.assignments.spec import TaskSpec
from forkyard.assignments.submissions import Submission
from forkyard.assignments.views import title_of
from forkyard.assignments.wording import shown
from forkyard.classes import seats, teams
from forkyard.classes.seats import Seat
from forkyard.jobs import job_queue
from forkyard.jobs.job_queue import JobRecord

WRONG_ANSWERS = 5


def read(marker: Marker, name_of: Callable[[Seat], str]) -> Insight:
    store, assignment = marker.services.store, marker.assignment
    seated, tasks = seats.of_class(store, assignment.classroom), assignment.spec.tasks
    found = settled_standings(marker, seated.values())
    names = teams.names_in(store, assignment.classroom) if assignment.spec.teams else {}
    rows = [
        SeatScores(
            id=seat_id,
            name=name_of(seated[seat_id]),
            team=names.get(seated[seat_id].team or ""),
            scores=list(map(standing.score, tasks)),
            total=standing.total,
            attempts=len(standing.attempts),
            to_mark=sum(a[-1].state == "for_staff" for a in map(standing.at_task, tasks) if a),
            late=any(standing.is_late(best) for best in map(standing.counted, tasks) if best),
            extended=bool(standing.extensions),
            overridden=any(map(standing.override, tasks)),
        )
        for seat_id, standing in found.items()
    ]
    job_id, report = stored.latest_regrade(store, assignment)
    job = job_queue.find(store, job_id) if job_id else None
    return Insight(
        tasks=[_task(marker, task, n, found.values()) for n, task in enumerate(tasks, 1)],
        seats=sorted(rows, key=lambda row: (row.name.casefold(), row.id)),
        outdated=len(attempts.outdated(marker, _all(found.values()))),
        regrading=JobRecord.of(job) if job else None,
        regraded=report,
    )


def settled_standings(marker: Marker, seated: Collection[Seat]) -> dict[str, Standing]:
    found = standings(marker.services.store, marker.assignment, seated)
    if attempts.finish_stalled(marker, _all(found.values())):
        return standings(marker.services.store, marker.assignment, seated)
    return found


def _all(found: Collection[Standing]) -> list[Submission]:
    return [attempt for standing in found for attempt in standing.attempts]


def _task(marker: Marker, task: TaskSpec, number: int, found: Collection[Standing]) -> TaskInsight:
    scores = [score for each in found if (score := each.score(task)) is not None]
    wrong = defaultdict[str, dict[str, str]](dict)
    for attempt in (each for standing in found for each in standing.at_task(task)):
        if task.kind != "written" and attempt.share is not None and attempt.share < 1:
            wrong[_given(task, attempt)][attempt.seat] = attempt.id
    commonest = sorted(wrong.items(), key=lambda pair: -len(pair[1]))[:WRONG_ANSWERS]
    return TaskInsight(
        id=task.key,
        title=task.title
        or (marker.exercise(task, {}).title if task.exercise else title_of(task, number)),
        points=task.points,
        mean=round(fmean(scores), 2) if scores else None,
        spread=[ScoreCount(score=score, seats=n) for score, n in sorted(Counter(scores).items())],
        wrong=[
            WrongAnswer(given=text, seats=len(by), attempt=min(by.values()))
            for text, by in commonest
        ],
    )


def _given(task: TaskSpec, attempt: Submission) -> str:
    """With its parameters' names in place of their values, so that one mistake counts as one."""
    said = (
        [shown(value) for value in attempt.response.values()]
        if task.kind in ("query", "answer")
        else []
    )
    text = " ".join(" ".join(said or attempt.reasons).split())
    for name, value in attempt.variant.items() if task.kind != "answer" else ():
        if isinstance(value, str) and value:
            for quote in "'\"":
                text = text.replace(f"{quote}{value}{quote}", f"${name}")
            text = text if said or len(value) < 3 else text.replace(value, f"{{{{{name}}}}}")
    return text
