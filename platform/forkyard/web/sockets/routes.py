"""The sockets of a run, a sandbox with an agent, a seat, a class's board and a load test."""

import threading
import time
from functools import cached_property

from forkyard.agents.operations import get_activity
from forkyard.agents.records import Activity
from forkyard.classes.learner_operations import get_seat_status
from forkyard.classes.presence import Presence
from forkyard.classes.records import Board, SeatStatus
from forkyard.core.caller import Caller
from forkyard.kit.models import dump
from forkyard.loadtests import reports
from forkyard.loadtests.records import LoadReport
from forkyard.runs.feed import Feed, Message
from forkyard.runs.journal import sandbox_id_of
from forkyard.runs.records import UNENDED
from forkyard.storage import notifications
from forkyard.web.common import callers
from forkyard.web.common.endpoint import wants_brief_evidence, whole_number
from forkyard.web.sockets.base import IDLE_POLL_SECONDS, PollingSocket
from tenants.classes import classrooms, grades
from workers.wiring import current_services

WATCHED_POLL_SECONDS = 15


class RunSocket(PollingSocket):
    min_pause_seconds = 0.03

    @cached_property
    def feed(self) -> Feed:
        after = whole_number(self.request.GET.get("after"), "after", 0, 0, 10**9)
        return Feed(self.subject, after, wants_brief_evidence(self.request))

    @property
    def sandbox_id(self) -> str:
        return sandbox_id_of(self.subject)

    def poll(self, caller: Caller) -> list[Message]:
        messages = self.feed.poll(caller)
        self.over = self.feed.over
        # Nothing announces a new place or a lost worker. A long queue asks less often.
        self.poll_seconds = min(2 + (self.feed.place or 0) / 2, 30)
        return messages

    def groups_to_join(self) -> list[str]:
        return [notifications.run_group(self.subject)]


class SandboxSocket(PollingSocket):
    min_pause_seconds = 0.1
    _activity: Activity | None = None

    def poll(self, caller: Caller) -> list[Message]:
        before, now = self._activity, get_activity(caller, self.subject)
        self._activity = now or before
        return [{"type": "activity", "activity": dump(now)}] if now and now != before else []

    def groups_to_join(self) -> list[str]:
        return [notifications.sandbox_group(self.subject)]


class SeatSocket(PollingSocket):
    """While it is open, the board shows the seat as present."""

    _status: SeatStatus | None = None
    _presence: Presence | None = None

    @cached_property
    def _lock(self) -> threading.Lock:
        """Keeps a poll that is under way when the page closes from marking the seat present."""
        return threading.Lock()

    def poll(self, caller: Caller) -> list[Message]:
        before, status = self._status, get_seat_status(caller, self.subject)
        with self._lock:
            if self._presence is None:
                self._presence = Presence(status.class_id, status.id, caller.store.server.now())
            if not self.over:
                self._presence.begin(caller.store)
        if before is None:
            caller.services.notify(notifications.board_group(status.class_id))
        self._status = status
        # An instructor's look lapses by itself.
        self.poll_seconds = WATCHED_POLL_SECONDS if status.watched else IDLE_POLL_SECONDS
        return [] if status == before else [{"type": "seat", "seat": dump(status)}]

    def groups_to_join(self) -> list[str]:
        assert self._status is not None
        return [
            *map(notifications.seat_group, (self.subject, self._status.id)),
            notifications.learners_group(self._status.class_id),
        ]

    def leave(self) -> None:
        with self._lock:
            self.over = True
        if presence := self._presence:
            presence.end(current_services().store)
            current_services().notify(notifications.board_group(presence.class_id))


class BoardSocket(PollingSocket):
    poll_seconds = 5
    _board: Board | None = None

    def poll(self, caller: Caller) -> list[Message]:
        started, store = time.thread_time(), caller.store
        classrooms.for_staff(store.config, callers.signed_in(store, caller.grant), self.subject)
        before, self._board = self._board, grades.named_board(caller.services, self.subject)
        messages = [] if self._board == before else [{"type": "board", "board": dump(self._board)}]
        # However large and busy the class, a board takes a small share of the process.
        self.min_pause_seconds = max(0.2, (time.thread_time() - started) * 10)
        return messages

    def groups_to_join(self) -> list[str]:
        return [notifications.board_group(self.subject)]


class LoadTestSocket(PollingSocket):
    poll_seconds = 2
    _after = 0
    _test: LoadReport | None = None

    def poll(self, caller: Caller) -> list[Message]:
        callers.require_admin(callers.signed_in(caller.store, caller.grant))
        report = reports.report(caller.store, self.subject, self._after)
        before, self._test = self._test, report.model_copy(update={"ticks": []})
        self._after = report.ticks[-1].number if report.ticks else self._after
        self.over = report.state not in UNENDED and report.cleaned_up
        return [] if report == before else [{"type": "load_test", "report": dump(report)}]

    def groups_to_join(self) -> list[str]:
        return [notifications.load_test_group(self.subject)]


SOCKETS: dict[str, type[PollingSocket]] = {
    "ws/runs/<id>": RunSocket,
    "ws/sandboxes/<id>": SandboxSocket,
    "ws/seats/<id>": SeatSocket,
    "ws/classes/<id>": BoardSocket,
    "ws/load-tests/<id>": LoadTestSocket,
}
