"""Bundles, recordings and share links."""

from functools import partial

from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.bundles import operations as bundles
from forkyard.bundles import snapshots
from forkyard.bundles.records import Recording, RunView, Share
from forkyard.sandboxes.records import SandboxRecord
from forkyard.storage import rates
from forkyard.storage.files import SUFFIX
from forkyard.web.common.endpoint import Endpoint, OpenEndpoint, as_download, reply
from forkyard.web.common.openapi import FILE, FILE_TYPE, IDEMPOTENT, PAGED, operation
from forkyard.web.common.schemas import SharePage


class Export(Endpoint):
    @operation("export_sandbox", {200: FILE})
    def get(self, request: Request, id: str) -> HttpResponse:
        """The sandbox with its runs, as one versioned file."""
        response = HttpResponse(bundles.export_sandbox(self.caller, id), content_type=FILE_TYPE)
        return as_download(response, f"sandbox-{id[:8]}{SUFFIX}")


class Import(Endpoint):
    @operation("import_sandbox", {201: SandboxRecord}, body=FILE, parameters=IDEMPOTENT)
    def post(self, request: Request) -> Response:
        """Open a new sandbox from an exported file, which is the whole body."""
        return _opened(bundles.import_sandbox(self.caller, self.file, key=self.key))


class Record(Endpoint):
    @operation("record_run", {200: Recording})
    def get(self, request: Request, id: str) -> HttpResponse:
        """The run as a file that the page `/recording` plays, even with the graph down."""
        recording = bundles.record_run(self.caller, id)
        return as_download(reply(recording), f"{recording.scenario}-{id[-8:]}.recording.json")


class ShareRun(Endpoint):
    @operation("share_run", {201: Share}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """A revocable link that shows the run, as it stands now, read-only."""
        return reply(bundles.share_run(self.caller, id, key=self.key), 201)


class Shares(Endpoint):
    @operation("list_shares", {200: SharePage}, parameters=PAGED)
    def get(self, request: Request, id: str) -> Response:
        """The links to this sandbox's runs."""
        return self.page(SharePage, partial(bundles.list_shares, self.caller, id))


class OneShare(Endpoint):
    @operation("revoke_share", {204: None})
    def delete(self, request: Request, id: str, share: str) -> Response:
        """Revoke a link. Copies that people have opened stay theirs."""
        bundles.revoke_share(self.caller, id, share)
        return Response(status=204)


class Shared(OpenEndpoint):
    @operation("get_shared_run", {200: RunView}, public=True)
    def get(self, request: Request, token: str) -> Response:
        """The run behind a link."""
        store = self.store
        rates.spend(store, "pictures", self.address, store.config.visitors_per_minute)
        return reply(snapshots.view(self.services, bundles.shared_bundle(store, token)))


class CopyShared(Endpoint):
    @operation("copy_shared_run", {201: SandboxRecord}, parameters=IDEMPOTENT)
    def post(self, request: Request, token: str) -> Response:
        """Open the caller's own copy of what a link shows. It counts as an import."""
        return _opened(bundles.copy_shared_run(self.caller, token, key=self.key))


def _opened(sandbox: SandboxRecord) -> Response:
    return reply(sandbox, 201, f"/api/v1/sandboxes/{sandbox.id}")
