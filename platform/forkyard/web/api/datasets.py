"""Datasets: instructors upload them, and admins publish them."""

from functools import partial
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.datasets import library, uploads, versions
from forkyard.datasets.library import DatasetRecord
from forkyard.datasets.uploads import ImportRecord, Sample, Upload
from forkyard.datasets.versions import VersionRecord
from forkyard.errors import BadInput, Forbidden
from forkyard.kit.importing import FilePreview
from forkyard.kit.models import Arguments, parse, read_json
from forkyard.storage import rates
from forkyard.web.api.admin_people import emails_by_owner
from forkyard.web.common import callers
from forkyard.web.common.endpoint import reply
from forkyard.web.common.openapi import FILE, IDEMPOTENT, PAGED, Form, operation
from forkyard.web.common.privileged import AuditedEndpoint
from forkyard.web.common.schemas import Page
from forkyard.worlds.templates import Template

UPLOADS_PER_MINUTE = 10
PREVIEWS_PER_MINUTE = 60

_UPLOAD = Form(
    type="object",
    required=["scenario", "name"],
    properties={
        "scenario": {"type": "string"},
        "name": {"type": "string"},
        "options": {"type": "string", "description": "JSON, as the scenario's importer has it."},
        "replace": {"type": "boolean", "description": "The caller's private one of that name."},
    },
    additionalProperties=FILE,
)
_SAMPLE = Form(
    type="object",
    required=["scenario"],
    properties={name: _UPLOAD["properties"][name] for name in ("scenario", "options")},
    additionalProperties=FILE,
)


class DatasetPage(Page[DatasetRecord]):
    """By name."""


class ImportPage(Page[ImportRecord]):
    """Newest first."""


class VersionPage(Page[VersionRecord]):
    """Newest first."""


class Publication(Arguments):
    public: bool


class InstructorEndpoint(AuditedEndpoint):
    def authorise(self, **route: str) -> None:
        if not self.account.teaches:
            detail = "Only an instructor can bring a dataset. An admin can make you one."
            raise Forbidden(detail, code="instructor_only")

    @property
    def owner(self) -> str:
        return self.caller.grant.owner

    @property
    def is_admin(self) -> bool:
        return bool(self.account.role == "admin")

    def check_may_delete(self, template: Template) -> None:
        if template.is_open_to(None) and not self.is_admin:
            raise Forbidden("Only an admin can remove a public dataset.", code="admin_only")


class Datasets(InstructorEndpoint):
    @operation("list_datasets", {200: DatasetPage}, parameters=PAGED)
    def get(self, request: Request) -> Response:
        """The public datasets and the caller's own, each with its report. An admin gets all."""
        found = library.listed(self.services, self.owner, all_owners=self.is_admin)
        owners = [(each.origin and each.origin.owner) or "" for each in found]
        emails = emails_by_owner(self.store, owners) if self.is_admin else {}
        records = [
            library.describe(each, self.owner).model_copy(update={"owner": emails.get(owner)})
            for each, owner in zip(found, owners, strict=True)
        ]
        return self.page(DatasetPage, lambda skip, limit: records[skip : skip + limit])


class OneDataset(InstructorEndpoint):
    @operation("publish_dataset", {200: DatasetRecord}, body=Publication)
    def patch(self, request: Request, scenario: str, dataset: str) -> Response:
        """Offer it to every visitor, or take it back. For admins."""
        callers.require_admin(self.account)
        template = self._find(scenario, dataset)
        self.details["public"] = public = self.body(Publication).public
        changed = library.set_public(self.services, template, public)
        self.services.dispatcher.send_refill()
        return reply(library.describe(changed, self.owner))

    @operation("remove_dataset", {204: None})
    def delete(self, request: Request, scenario: str, dataset: str) -> Response:
        """Delete it with its earlier versions. Sandboxes and classes that have one keep it.

        Once none does, exports that were made on it can't be imported.
        """
        self.check_may_delete(template := self._find(scenario, dataset))
        library.remove(self.services, template)
        return Response(status=204)

    def _find(self, scenario: str, dataset: str) -> Template:
        return library.find(self.services, scenario, dataset, self.owner, all_owners=self.is_admin)


class Versions(InstructorEndpoint):
    @operation("list_dataset_versions", {200: VersionPage}, parameters=PAGED)
    def get(self, request: Request) -> Response:
        """The versions of the caller's datasets that later imports replaced. An admin gets all."""
        found = library.earlier_versions(self.services, self.owner, all_owners=self.is_admin)
        describe = partial(versions.describe, self.services)
        return self.page(VersionPage, lambda skip, limit: list(map(describe, found[skip:][:limit])))


class OneVersion(InstructorEndpoint):
    @operation("delete_dataset_version", {204: None})
    def delete(self, request: Request, version: str) -> Response:
        """Sandboxes and classes keep it. Once none does, its exports can't be imported."""
        template = versions.find(self.services, version, self.owner, all_owners=self.is_admin)
        self.check_may_delete(template)
        self.details["dataset"] = template.dataset
        versions.delete(self.services, template)
        return Response(status=204)


class UploadEndpoint(InstructorEndpoint):
    def _form(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        sent = self.request._request
        if sent.content_type != "multipart/form-data":
            raise BadInput("Send the files and their options as multipart/form-data.")
        fields, files = sent.POST, sent.FILES
        if twice := [name for name, given in files.lists() if len(given) > 1]:
            raise BadInput(f"Send one file as {twice[0][:60]}, not several.")
        given: dict[str, Any] = fields.dict()
        for name in given.keys() & {"options", "replace"}:
            given[name] = read_json(given[name], name)
        return given, {name: each[0].read() for name, each in files.lists()}


class Imports(UploadEndpoint):
    @operation("list_imports", {200: ImportPage}, parameters=PAGED)
    def get(self, request: Request) -> Response:
        """The caller's imports, for an hour after each ends."""
        return self.page(ImportPage, partial(uploads.recent, self.services, self.owner))

    @operation("upload_dataset", {202: ImportRecord}, body=_UPLOAD, parameters=IDEMPOTENT)
    def post(self, request: Request) -> Response:
        """Queue an import. Each file is a field, named as `GET /scenarios` says."""
        fields, files = self._form()
        rates.spend(self.store, "uploads", self.owner, UPLOADS_PER_MINUTE)
        record = uploads.submit(self.services, self.owner, parse(Upload, fields), files, self.key)
        self.details["dataset"] = record.name
        return reply(record, 202, f"{request.path}/{record.id}")


class ImportPreview(UploadEndpoint):
    @operation("preview_dataset", {200: [FilePreview]}, body=_SAMPLE)
    def post(self, request: Request) -> Response:
        """The top of each file, and the columns that an import would use. Nothing is stored."""
        fields, files = self._form()
        rates.spend(self.store, "previews", self.owner, PREVIEWS_PER_MINUTE)
        return Response(uploads.preview(self.services, parse(Sample, fields), files))


class OneImport(InstructorEndpoint):
    @operation("get_import", {200: ImportRecord})
    def get(self, request: Request, job: str) -> Response:
        """Its progress, and then its dataset or why it failed."""
        return reply(uploads.status(self.services, self.owner, job))

    @operation("dismiss_import", {204: None})
    def delete(self, request: Request, job: str) -> Response:
        """Take an import that has ended off the list. Its dataset, if any, stays."""
        uploads.dismiss(self.services, self.owner, job)
        return Response(status=204)
