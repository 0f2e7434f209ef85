"""A sandbox's past: its events, what differs, and the ways back."""

from functools import partial

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.kit.models import NoArguments
from forkyard.runs.records import Comparison, Diff, RebuiltSandbox
from forkyard.sandboxes.records import SandboxRecord
from forkyard.web.endpoint import Endpoint, reply
from forkyard.web.openapi import IDEMPOTENT, PAGED, operation
from forkyard.web.schemas import EventPage, Rewind

_RANGE = [
    OpenApiParameter("from", int, description="A revision; the template by default."),
    OpenApiParameter("to", int, description="A revision; the present by default."),
]


class Events(Endpoint):
    @operation("list_events", {200: EventPage}, parameters=PAGED)
    def get(self, request: Request, id: str) -> Response:
        """The sandbox's log: one event for each write."""
        return self.page(EventPage, partial(self.desk.events, id))


class Differences(Endpoint):
    @operation("diff_sandbox", {200: Diff}, parameters=_RANGE)
    def get(self, request: Request, id: str) -> Response:
        """What differs from the template, or between two revisions, in the scenario's words."""
        return reply(self.desk.diff(id, self.revision("from"), self.revision("to")))


class Compare(Endpoint):
    @operation("compare_runs", {200: Comparison})
    def get(self, request: Request, id: str, other: str) -> Response:
        """Two of the caller's runs side by side, from one sandbox or two."""
        return reply(self.desk.compare(id, other))


class Reset(Endpoint):
    @operation("reset_sandbox", {200: SandboxRecord}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Return the sandbox to its dataset, under the same id. A run in flight is cancelled."""
        self.body(NoArguments)
        return reply(self.desk.reset(id, key=self.key))


class UndoReset(Endpoint):
    @operation("undo_reset", {200: SandboxRecord}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Bring back what the latest reset or rewind replaced. Work done since is kept too."""
        self.body(NoArguments)
        return reply(self.desk.undo(id, key=self.key))


class ContinueFrom(Endpoint):
    @operation("rewind_sandbox", {200: SandboxRecord}, body=Rewind, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Make an earlier revision the present. `undo-reset` undoes this too."""
        return reply(self.desk.rewind(id, self.body(Rewind).revision, key=self.key))


class Rebuild(Endpoint):
    @operation("rebuild_sandbox", {200: RebuiltSandbox})
    def post(self, request: Request, id: str) -> Response:
        """The crash test: replay the log on a fresh copy, compare digests, and swap it in."""
        self.body(NoArguments)
        return reply(self.desk.rebuild(id))
