"""Codes and links that would have run out while the site was down."""

from datetime import timedelta

import pytest

from forkyard.graph.statement import Statement
from forkyard.sandbox import downtime, grants, recovery
from forkyard.sandbox.store import milliseconds
from support.api import PASSWORD, Visitor, ok
from support.people import Lesson, signed_in
from tenants import classrooms, password_links
from tenants.connection import now

OUTAGE = Statement("tests.outage", "CREATE (:Outage {start: $start, end: $end, pending: false})")


@pytest.mark.parametrize("was_down", [True, False])
def test_they_outlast_their_deadlines_only_by_an_outage(in_process, email, was_down):
    store, config = in_process.local.store, in_process.config
    lesson, ended = (Lesson(signed_in(in_process, "instructor")) for _ in range(2))
    then = now() - timedelta(days=10)
    with pytest.MonkeyPatch.context() as patch:
        for module in (classrooms, password_links):
            patch.setattr(module, "now", lambda: then)
        lesson.code = lesson.post("join-code")["join_code"]
        ok(ended.instructor.delete(f"{ended.path}/join-code"))
        invitation = lesson.post("invitations")["code"]
        link = password_links.link_for(config, in_process.url, email, None, 3600).code
    until = int(then.timestamp()) + config.recovery_link_seconds
    recovering = recovery.make_code(store, grants.new_visitor(store), until)
    if was_down:
        store.registry.write(OUTAGE, start=milliseconds(then) - 1000, end=milliseconds(now()))
    downtime.note_alive(store, store.server.now())

    answers = [
        lesson.knock("Late"),
        signed_in(in_process).post("/classes/assist", {"code": invitation}),
        Visitor(in_process.url).post("/passwords", {"code": link, "password": PASSWORD}),
        Visitor(in_process.url).post("/recoveries", {"code": recovering}),
    ]
    assert [each.status_code for each in answers] == (
        [201, 200, 201, 201] if was_down else [404] * 4
    )
    assert lesson.change()["join_open"] == was_down
    assert ended.knock("Late").status_code == 404
