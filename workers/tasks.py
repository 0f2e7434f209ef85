"""Entry points only. Each takes ids, and tolerates arguments from a newer sender."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import redis

from forkyard import logs
from forkyard.classes import classes
from forkyard.errors import Unavailable
from forkyard.graph.errors import GraphMissing
from forkyard.loadtests import operations as load_tests
from forkyard.runs.worker import run_what_if
from forkyard.storage.tenant_lock import TooMuchAtOnce
from forkyard.upkeep import rounds
from workers.app import app
from workers.queues import KILL_AFTER_SECONDS
from workers.wiring import current_services, run_next_job, run_next_run

logger = logging.getLogger(__name__)

LOAD_TEST_SECONDS = 3000

# Loaded before the worker forks, so that no child imports a scenario during a visitor's run.
services = current_services()


@contextmanager
def _working(task: str, request_id: str | None) -> Iterator[None]:
    """Time a task. If an engine is down, only log it: a lease or the next round redoes the work."""
    started = time.perf_counter()
    with logs.on_behalf_of(request_id):
        try:
            yield
        except (Unavailable, TooMuchAtOnce, GraphMissing, redis.ConnectionError) as error:
            logger.warning("A task was cut short: %r", error, extra=logs.fields(task=task))
        finally:
            services.store.meter.observe("task_seconds", time.perf_counter() - started, task=task)


@app.task(name="forkyard.run")
def run(*, request_id: str | None = None, **_: Any) -> None:
    with _working("run", request_id):
        run_next_run(services)


@app.task(name="forkyard.what_if")
def what_if(*, run_id: str, step: int, request_id: str | None = None, **_: Any) -> None:
    with _working("what_if", request_id):
        run_what_if(services, run_id, step)


@app.task(name="forkyard.job", time_limit=services.store.config.job_seconds + KILL_AFTER_SECONDS)
def job(*, request_id: str | None = None, **_: Any) -> None:
    with _working("job", request_id):
        run_next_job(services)


@app.task(name="forkyard.refill")
def refill(*, request_id: str | None = None, **_: Any) -> None:
    with _working("refill", request_id):
        rounds.refill(services)


@app.task(name="forkyard.hibernate")
def hibernate(**_: Any) -> None:
    with _working("hibernate", None):
        rounds.hibernate_idle(services)


@app.task(name="forkyard.reap")
def reap(**_: Any) -> None:
    with _working("reap", None):
        rounds.reap(services)
        load_tests.clean_up(services)


@app.task(name="forkyard.lms")
def lms(**_: Any) -> None:
    with _working("lms", None):
        if linked := classes.linked_to_courses(services.store):
            # Imported here, so that no other worker loads a client of MongoDB.
            from tenants.lti.rounds import run as follow_courses

            follow_courses(services, linked)


@app.task(name="forkyard.load_test", time_limit=LOAD_TEST_SECONDS)
def load_test(*, request_id: str | None = None, **_: Any) -> None:
    # Imported here, so that the other workers don't load its clients.
    from forkyard.loadtests.runner import run_next

    with _working("load_test", request_id):
        run_next(services)
