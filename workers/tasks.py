"""Entry points only. Each takes ids, and tolerates arguments from a newer sender."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import redis

from forkyard.errors import Unavailable
from forkyard.graph.errors import GraphMissing
from forkyard.runs import upkeep
from forkyard.runs.driver import drive_next
from forkyard.runs.what_ifs import try_what_if
from workers.app import app
from workers.wiring import current_yard

logger = logging.getLogger(__name__)

# Loaded before the worker forks, so that no child imports a scenario during a visitor's run.
yard = current_yard()


@contextmanager
def _outages_tolerated() -> Iterator[None]:
    """Leases and the next round make up for work that an engine's absence cuts short."""
    try:
        yield
    except (Unavailable, GraphMissing, redis.ConnectionError) as error:
        logger.warning("A task was cut short: %r", error)


@app.task(name="forkyard.run")
def run(**_: Any) -> None:
    with _outages_tolerated():
        drive_next(yard)


@app.task(name="forkyard.what_if")
def what_if(*, run_id: str, step: int, **_: Any) -> None:
    with _outages_tolerated():
        try_what_if(yard, run_id, step)


@app.task(name="forkyard.refill")
def refill(**_: Any) -> None:
    with _outages_tolerated():
        upkeep.refill(yard)


@app.task(name="forkyard.hibernate")
def hibernate(**_: Any) -> None:
    with _outages_tolerated():
        upkeep.hibernate_idle(yard)


@app.task(name="forkyard.reap")
def reap(**_: Any) -> None:
    with _outages_tolerated():
        upkeep.reap(yard)
