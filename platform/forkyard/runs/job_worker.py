"""A worker's side of imports and proofs."""

import logging
from collections.abc import Callable, Mapping
from typing import Any

from forkyard.core.services import Services
from forkyard.errors import Refusal
from forkyard.kit.importing import Progress
from forkyard.runs import proofs
from forkyard.runs.datasets import uploads
from forkyard.runs.lease import Abandoned, leased
from forkyard.sandbox import jobs
from forkyard.sandbox.jobs import Job, JobState

logger = logging.getLogger(__name__)

_WORK: Mapping[str, Callable[[Services, Job, Progress], Mapping[str, Any]]] = {
    uploads.KIND: uploads.work,
    proofs.KIND: proofs.work,
}


def work_on_next(services: Services) -> None:
    if (job := jobs.claim(services.store)) is None:
        return
    state, outcome = _attempt(services, job)
    jobs.end(services.store, job.id, state, outcome, job.files)
    # A message that came while this one held the only place has been used up.
    services.dispatcher.send_job()


def _attempt(services: Services, job: Job) -> tuple[JobState, Mapping[str, Any]]:
    latest = ("Starting", 0)
    with leased(lambda: jobs.renew(services.store, job.id, *latest)) as checkpoint:

        def progress(stage: str, done: float) -> None:
            nonlocal latest
            latest = stage, int(done * 100)
            checkpoint()

        try:
            return "finished", _WORK[job.kind](services, job, progress)
        except Abandoned:
            return "failed", {"code": "job_stopped", "detail": "It was stopped."}
        except Refusal as refusal:
            return "failed", {**refusal.extra, "code": refusal.code, "detail": refusal.detail}
        except Exception:
            logger.exception("Job %s failed", job.id)
            detail = "It failed through a fault of ours, which has been logged."
            return "failed", {"code": "internal_error", "detail": detail}
