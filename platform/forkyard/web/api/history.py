"""A sandbox's past: its events, what differs, and the ways back."""

from functools import partial

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.history.records import Comparison, Diff, RebuiltSandbox
from forkyard.history.rewinding import rebuild_sandbox, reset_sandbox, rewind_sandbox, undo_reset
from forkyard.history.timeline import compare_runs, diff_sandbox, list_events
from forkyard.sandboxes.records import SandboxRecord
from forkyard.web.common.endpoint import Endpoint, reply
from forkyard.web.common.openapi import IDEMPOTENT, PAGED, operation
from forkyard.web.common.schemas import EventPage, Rewind

_RANGE = [
    OpenApiParameter("from", int, description="A revision; the template by default."),
    OpenApiParameter("to", int, description="A revision; the present by default."),
]


class Events(Endpoint):
    @operation("list_events", {200: EventPage}, parameters=PAGED)
    def get(self, request: Request, id: str) -> Response:
        """The sandbox's log: one event for each write."""
        return self.page(EventPage, partial(list_events, self.caller, id))


class Differences(Endpoint):
    @operation("diff_sandbox", {200: Diff}, parameters=_RANGE)
    def get(self, request: Request, id: str) -> Response:
        """What differs from the template, or between two revisions, in the scenario's words."""
        return reply(diff_sandbox(self.caller, id, self.revision("from"), self.revision("to")))


class Compare(Endpoint):
    @operation("compare_runs", {200: Comparison})
    def get(self, request: Request, id: str, other: str) -> Response:
        """Two of the caller's runs side by side, from one sandbox or two."""
        return reply(compare_runs(self.caller, id, other))


class Reset(Endpoint):
    @operation("reset_sandbox", {200: SandboxRecord}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Return the sandbox to its dataset, under the same id. A run in flight is cancelled."""
        return reply(reset_sandbox(self.caller, id, key=self.key))


class UndoReset(Endpoint):
    @operation("undo_reset", {200: SandboxRecord}, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Bring back what the latest reset or rewind replaced. Work done since is kept too."""
        return reply(undo_reset(self.caller, id, key=self.key))


class RewindSandbox(Endpoint):
    @operation("rewind_sandbox", {200: SandboxRecord}, body=Rewind, parameters=IDEMPOTENT)
    def post(self, request: Request, id: str) -> Response:
        """Make an earlier revision the present. `undo-reset` undoes this too."""
        return reply(rewind_sandbox(self.caller, id, self.body(Rewind).revision, key=self.key))


class Rebuild(Endpoint):
    @operation("rebuild_sandbox", {200: RebuiltSandbox})
    def post(self, request: Request, id: str) -> Response:
        """The crash test: replay the log on a fresh copy, compare digests, and swap it in."""
        return reply(rebuild_sandbox(self.caller, id))
