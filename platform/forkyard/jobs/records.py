"""Jobs, as callers see them."""

from datetime import datetime

from pydantic import Field

from forkyard.jobs.job_queue import Job, JobState
from forkyard.kit.models import Data, copied
from forkyard.storage.store import moment


class Failure(Data):
    code: str
    detail: str
    file: str | None = None
    row: int | None = None
    column: str | None = None


class JobRecord(Data):
    id: str
    state: JobState
    stage: str = Field(description="What is being done, while it runs.")
    percent: int
    created_at: datetime
    failure: Failure | None

    @staticmethod
    def of(job: Job) -> "JobRecord":
        return copied(
            JobRecord,
            job,
            created_at=moment(job.created_at),
            failure=Failure(**job.outcome) if job.state == "failed" else None,
        )
