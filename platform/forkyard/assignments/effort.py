"""What the board needs of a lesson's attempts at assignments, to tell who is stuck."""

from collections import Counter

from forkyard.assignments import submissions
from forkyard.classes.board import Effort
from forkyard.settings.config import HOUR
from forkyard.storage.store import Store

LESSON_SECONDS = 6 * HOUR


def of_class(store: Store, class_id: str) -> dict[str, Effort]:
    since = store.server.now() - 1000 * LESSON_SECONDS
    best: dict[tuple[str, ...], float] = {}
    fruitless, found = Counter[tuple[str, ...]](), dict[str, Effort]()
    for row in submissions.marked_since(store, class_id, since):
        seat, task = row["seat"], (row["seat"], row["assignment"], row["task"])
        gained_at = found[seat].gained_at if seat in found else 0
        if row["share"] > best.get(task, 0):
            best[task], fruitless[task], gained_at = row["share"], 0, row["at"]
        elif best.get(task, 0) < 1:
            fruitless[task] += 1
        found[seat] = Effort(fruitless[task], gained_at)
    return found
