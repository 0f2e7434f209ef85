"""An instructor's upload: stored, queued, and imported by a worker."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from forkyard.core.services import Services
from forkyard.datasets import library
from forkyard.datasets.library import DatasetRecord
from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.jobs import job_queue
from forkyard.jobs.job_queue import Job, JobRecord
from forkyard.kit.importing import FilePreview, Progress
from forkyard.kit.models import Arguments, Text, dump, parse
from forkyard.storage import file_holds
from forkyard.storage.store import hashed, is_id, new_id

KIND = "import"


class Upload(Arguments):
    scenario: Text
    name: Text
    options: dict[str, Any] = {}
    replace: bool = False


class Sample(Arguments):
    scenario: Text
    options: dict[str, Any] = {}


class ImportRecord(JobRecord):
    name: str
    dataset: DatasetRecord | None


def submit(
    services: Services, owner: str, upload: Upload, files: Mapping[str, bytes], key: str | None
) -> ImportRecord:
    store, scenario = services.store, services.catalog[upload.scenario]
    library.check_request(scenario, upload.name, files, upload.options)
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    request = json.dumps([dump(upload), sums], sort_keys=True)
    job_id = hashed(KIND, owner, key, request)[:24] if key else new_id()
    if repeated := job_queue.find(store, job_id):
        return _record(repeated)
    library.check_room(services, scenario.id, upload.name, owner, upload.replace)
    saved: list[str] = []
    try:
        saved.extend(store.files.save(f"upload-{new_id()}", each) for each in files.values())
        task = {"upload": dump(upload), "fields": list(files)}
        job = job_queue.add(
            store, job_id, kind=KIND, owner=owner, title=upload.name, task=task, files=saved
        )
    except BaseException:
        file_holds.release(store, files=saved)
        raise
    services.dispatcher.send_job()
    return status(services, owner, job.id)


def preview(services: Services, asked: Sample, files: Mapping[str, bytes]) -> list[FilePreview]:
    """Show how an upload's files would be read. Nothing is stored."""
    importer = library.importer_of(services.catalog[asked.scenario])
    if importer.preview is None:
        raise BadInput(f"The files of {asked.scenario} have no preview.", code="no_preview")
    library.check_files_known(importer, files)
    with TemporaryDirectory(prefix="forkyard-") as folder:
        paths = {field: Path(folder, field) for field in files}
        for field, content in files.items():
            paths[field].write_bytes(content)
        return list(importer.preview(paths, parse(importer.options, asked.options)))


def status(services: Services, owner: str, job_id: str) -> ImportRecord:
    job = job_queue.find(services.store, job_id) if is_id(job_id) else None
    if job is None or (job.kind, job.owner) != (KIND, owner):
        raise NotFound("There is no such import. One is kept for an hour after it ends.")
    return _record(job)


def dismiss(services: Services, owner: str, job_id: str) -> None:
    if status(services, owner, job_id).state in ("queued", "running"):
        raise Conflict("This import hasn't ended yet.", code="import_active")
    job_queue.forget(services.store, job_id=job_id)


def recent(services: Services, owner: str, skip: int, limit: int) -> list[ImportRecord]:
    return list(map(_record, job_queue.owned(services.store, KIND, owner, skip, limit)))


def work(services: Services, job: Job, progress: Progress) -> dict[str, Any]:
    upload = Upload(**job.task["upload"])
    with TemporaryDirectory(prefix="forkyard-") as folder:
        files = {field: Path(folder, field) for field in job.task["fields"]}
        for path, stored in zip(files.values(), job.files, strict=True):
            if (content := services.store.files.read(stored)) is None:
                raise NotFound("The uploaded files are no longer in storage. Upload them again.")
            path.write_bytes(content)
        template = library.import_dataset(
            services,
            services.catalog[upload.scenario],
            upload.name,
            files,
            upload.options,
            owner=job.owner,
            replacing=upload.replace,
            progress=progress,
        )
    return dump(library.describe(template, job.owner))


def _record(job: Job) -> ImportRecord:
    dataset = DatasetRecord(**job.outcome) if job.state == "finished" else None
    return ImportRecord(**dict(JobRecord.of(job)), name=job.title, dataset=dataset)
