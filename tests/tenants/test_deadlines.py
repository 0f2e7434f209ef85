"""Codes and links that would have run out while the site was down."""

from datetime import timedelta

import pymongo
import pytest
from django.core import signing

from forkyard.access import grants
from forkyard.graph.statement import Statement
from forkyard.sandboxes import recovery
from forkyard.storage import downtime
from forkyard.storage.store import hashed, milliseconds
from support.api import PASSWORD, Visitor, ok
from support.people import Lesson, signed_in
from tenants.accounts import password_links
from tenants.classes import classrooms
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


def test_links_of_format_1_still_work_and_mongodb_stops_deleting_invitations(in_process, email):
    config, until = in_process.config, now() + timedelta(minutes=30)
    link = signing.dumps(
        [email, "", until.isoformat()], key=config.secret_key, salt="password link"
    )
    person, chosen = Visitor(in_process.url), {"code": link, "password": PASSWORD}
    person.token = ok(person.post("/passwords", chosen))["token"]
    lesson = Lesson(signed_in(in_process, "instructor"))
    with pymongo.MongoClient(config.mongo_url) as client:
        stored = client.get_default_database().invitations
        stored.create_index("expires_at", expireAfterSeconds=0)
        stored.insert_one({"_id": hashed("old"), "classroom": lesson.id, "expires_at": until})
        ok(person.post("/classes/assist", {"code": "old"}))
        lesson.post("invitations")
        assert not any("expireAfterSeconds" in index for index in stored.list_indexes())
        assert stored.count_documents({}) == 1
    ok(person.post("/account/delete", {"password": PASSWORD}))
    assert person.post("/passwords", chosen).status_code == 404
