"""Runs the next queued job, under a lease."""

import logging
from collections.abc import Callable, Mapping
from typing import Any

from forkyard.core.services import Services
from forkyard.errors import Refusal
from forkyard.jobs import job_queue
from forkyard.jobs.job_queue import Job, JobState
from forkyard.kit.importing import Progress
from forkyard.runs.lease import Abandoned, leased

logger = logging.getLogger(__name__)


Handler = Callable[[Services, Job, Progress], Mapping[str, Any]]


def run_next(services: Services, handlers: Mapping[str, Handler]) -> None:
    if (job := job_queue.claim(services.store)) is None:
        return
    state, outcome = _attempt(services, job, handlers[job.kind])
    job_queue.end(services.store, job.id, state, outcome, job.files)
    # A message that came while this job held the only slot was dropped, so send another.
    services.dispatcher.send_job()


def _attempt(services: Services, job: Job, handler: Handler) -> tuple[JobState, Mapping[str, Any]]:
    latest = ("Starting", 0)
    with leased(lambda: job_queue.renew(services.store, job.id, *latest)) as checkpoint:

        def progress(stage: str, done: float) -> None:
            nonlocal latest
            latest = stage, int(done * 100)
            checkpoint()

        try:
            return "finished", handler(services, job, progress)
        except Abandoned:
            return "failed", {"code": "job_stopped", "detail": "It was stopped."}
        except Refusal as refusal:
            return "failed", {**refusal.extra, "code": refusal.code, "detail": refusal.detail}
        except Exception:
            logger.exception("Job %s failed", job.id)
            detail = "It failed through a fault of ours, which has been logged."
            return "failed", {"code": "internal_error", "detail": detail}
