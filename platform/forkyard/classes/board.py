"""The board: how everyone in a class is getting on. Reading it wakes no sandbox."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from forkyard.classes import classes, orders, presence, results, seats
from forkyard.classes.orders import Order
from forkyard.classes.records import Board, BoardSeat, SeatRun, Task, TaskState
from forkyard.classes.results import Score
from forkyard.classes.seats import Seat
from forkyard.classes.tasks import tasks_of, templates_of
from forkyard.core.services import Services
from forkyard.graph.errors import GraphMissing
from forkyard.graph.statement import Row, Statement
from forkyard.settings.config import Config
from forkyard.storage.store import Store

_LATEST_RUNS = Statement(
    "board.latest_runs",
    """
    MATCH (r:Run {classroom: $classroom})
    WITH r ORDER BY r.created_at DESC
    WITH r.owner AS owner, collect(r)[0] AS r
    RETURN owner, r.id AS id, r.state AS state, r.reason AS reason, r.created_at AS at
    """,
)


class Effort(NamedTuple):
    """A seat's recent work on assignments."""

    fruitless: int = 0
    """Attempts at its latest task since one gained anything."""
    gained_at: int = 0


def read(
    services: Services,
    class_id: str,
    name_of: Callable[[Seat], str],
    efforts_in: Callable[[Store, str], Mapping[str, Effort]] = lambda *_: {},
) -> Board:
    store = services.store
    classroom, now = classes.get(store, class_id), store.server.now()
    tasks = tasks_of(services, classroom, templates_of(services, classroom))
    seated = seats.of_class(store, class_id).values()
    try:
        scores, efforts = results.scores(store, class_id, seated), efforts_in(store, class_id)
    except GraphMissing:
        # The class may have just been deleted, and then this says so.
        classes.get(store, class_id)
        raise
    here = presence.here_since(store, class_id)
    runs = {row["owner"]: row for row in store.journal.read(_LATEST_RUNS, classroom=class_id).rows}
    given = orders.of_class(store, class_id)
    resets = [order for order in reversed(orders.in_force(given)) if order.replaces]

    rows = []
    for seat in seated:
        own = [scores[seat.id][task.id] for task in tasks]
        since = min((here[each] for each in seat.ids if each in here), default=None)
        waited_ms = now - since if since and not classroom.paused else 0
        effort = efforts.get(seat.id, Effort())
        rows.append(
            BoardSeat(
                id=seat.id,
                name=name_of(seat),
                joined=seat.joined_at is not None,
                here=since is not None,
                stuck=_why_stuck(store.config, tasks, own, effort, waited_ms, now),
                run=_run(runs.get(seat.owner), seat.id, resets),
                tasks=list(map(_state, tasks, own)),
                score=sum(score.best for score in own),
            )
        )
    return Board(
        paused=classroom.paused,
        orders=len(given),
        tasks=tasks,
        points=sum(task.points for task in tasks),
        seats=sorted(rows, key=lambda row: (row.name.casefold(), row.id)),
    )


def _state(task: Task, score: Score) -> TaskState:
    about = {"score": score.best, "attempts": score.attempts}
    if score.best >= task.points:
        return TaskState(state="passed", reason=None, **about)
    if score.best:
        return TaskState(state="partial", reason=score.reason, **about)
    return TaskState(state="failing" if score.attempts else "untried", reason=score.reason, **about)


def _why_stuck(
    config: Config,
    tasks: Sequence[Task],
    scores: Sequence[Score],
    effort: Effort,
    here_ms: int,
    now: int,
) -> str | None:
    open_tasks = [(t, s) for t, s in zip(tasks, scores, strict=True) if s.best < t.points]
    for task, score in open_tasks:
        if score.fruitless >= config.stuck_attempts:
            return f"{score.fruitless} attempts at “{task.title}” have gained nothing."
    if effort.fruitless >= config.stuck_attempts:
        return f"{effort.fruitless} attempts at a task of an assignment have gained nothing."
    gained_at = max([effort.gained_at, *(score.gained_at for score in scores)])
    if open_tasks and min(here_ms, now - gained_at) > config.stuck_seconds * 1000:
        return f"No points gained in over {config.stuck_seconds / 60:.3g} minutes here."
    return None


def _run(row: Row | None, seat_id: str, resets: Sequence[Order]) -> SeatRun | None:
    reset_at = next((order.at for order in resets if order.is_for(seat_id)), 0)
    return SeatRun.model_validate(row) if row and row["at"] > reset_at else None
