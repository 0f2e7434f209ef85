"""Every route and socket against every role. A route with no row in the table fails the suite."""

from functools import cached_property

import pytest
from websockets.exceptions import InvalidStatus

from forkyard.access import grants
from support import loads
from support.api import PASSWORD, Visitor, ok
from support.assignments import ids_around
from support.people import Lesson, signed_in, store_of
from support.permissions import OPEN_IN_MAINTENANCE, ROLES, TABLE, WRONG
from support.routes import api_routes, subject_of
from support.uploads import ended, imported, upload


class Cast:
    """Everyone around one learner, each made when first needed."""

    def __init__(self, site):
        self.site = site

    def _as(self, token):
        return Visitor(self.site.url, token)

    def _watcher(self):
        person = self.lesson.assistant(self.site)
        ok(person.post(f"{self.lesson.path}/seats/{self.box.seat['id']}/watch"))
        return person

    def _agent(self):
        store = store_of(self.site.config)
        parent = grants.authenticate(store, self.learner.token)
        return self._as(grants.token_for(store, grants.derive(store, parent, "agent", self.box.id)))

    def _version(self):
        name = imported(self.instructor)["name"]
        imported(self.instructor, name, {"tanks": b'{"north": 1, "east": 1}'}, replace=True)
        return ok(self.instructor.get("/dataset-versions"))["results"][0]["id"]

    def _platform(self):
        names = dict.fromkeys(("name", "issuer", "client_id"), "Unused")
        urls = dict.fromkeys(("login_url", "token_url", "keys_url"), "http://localhost:1")
        listed = ok(self.admin.post("/admin/lms", names | urls))["platforms"]
        return next(each["id"] for each in listed if each["name"] == "Unused")

    def _api_token(self, person):
        return ok(person.post("/account/tokens", {"name": "Example"}))

    lesson = cached_property(lambda self: Lesson(self.instructor))
    other = cached_property(lambda self: Lesson(self.rival))
    box = cached_property(lambda self: self.lesson.join())
    run = cached_property(lambda self: self.box.run())
    link = cached_property(lambda self: ok(self.learner.post(f"/runs/{self.run['id']}/shares")))
    load_test = cached_property(lambda self: loads.cancelled(self.admin, loads.start(self.admin)))
    job = cached_property(lambda self: ended(self.instructor, upload(self.instructor)))
    alternative = cached_property(lambda self: ok(self.box.post("alternatives", {"name": "A"})))
    coursework = cached_property(lambda self: ids_around(self.lesson, self.box))
    version = cached_property(_version)
    bundle = cached_property(lambda self: self.learner.get(f"{self.box.path}/export").content)

    nobody = cached_property(lambda self: self._as("none"))
    visitor = cached_property(lambda self: Visitor(self.site.url))
    learner = cached_property(lambda self: self.box.visitor)
    classmate = cached_property(lambda self: self.lesson.join("Classmate").visitor)
    agent = cached_property(_agent)
    share = cached_property(lambda self: self._as(self.link["token"]))
    member = cached_property(lambda self: signed_in(self.site))
    assistant = cached_property(lambda self: self.lesson.assistant(self.site))
    watcher = cached_property(_watcher)
    instructor = cached_property(lambda self: signed_in(self.site, "instructor"))
    script = cached_property(lambda self: self._as(self._api_token(self.instructor)["token"]))
    rival = cached_property(lambda self: signed_in(self.site, "instructor"))
    admin = cached_property(lambda self: signed_in(self.site, "admin"))

    def __getitem__(self, name):
        """What a route's placeholder stands for."""
        if name in ("assignment", "task", "attempt", "team"):
            return self.coursework[name]
        return {
            "scenario": lambda: "toy",
            "dataset": lambda: "tanks",
            "job": lambda: self.job["id"],
            "uploaded": lambda: self.job["name"],
            "version": lambda: self.version,
            "number": lambda: 1,
            "tool": lambda: "drain",
            "exercise": lambda: "empty_two",
            "sandbox": lambda: self.box.id,
            "run": lambda: self.run["id"],
            "other": lambda: self.run["id"],
            "decision": lambda: self.run["result"]["decision_id"],
            "alternative": lambda: self.alternative["id"],
            "share": lambda: self.link["id"],
            "agent": lambda: self.agent.token.partition(".")[0],
            "token": lambda: self.link["token"],
            "classroom": lambda: self.lesson.id,
            "seat": lambda: self.box.seat["id"],
            "account": lambda: self.assistant.id,
            "session": lambda: ok(self.member.get("/account/sessions"))[0]["id"],
            "api_token": lambda: self._api_token(self.member)["id"],
            "platform": self._platform,
            "test": lambda: self.load_test["id"],
            "second": lambda: self.load_test["id"],
            "block": lambda: ok(self.admin.post("/admin/blocks", {"target": "192.0.2.78"}))["key"],
        }[name]()

    def path(self, row):
        method, route = row.split()
        if method == "DELETE":
            route = route.replace("{dataset}", "{uploaded}")
        return route.replace("{id}", f"{{{subject_of(route)}}}").format_map(self)

    def options(self, body):
        sent = body(self) if callable(body) else body
        return {"content": sent} if isinstance(sent, bytes) else {"body": sent}

    def status(self, role, row, body):
        method, caller, path = row.split()[0], getattr(self, role), self.path(row)
        if method == "WS":
            try:
                with caller.listen(path.removeprefix("/ws")):
                    return "allowed"
            except InvalidStatus as refused:
                return refused.response.status_code
        response = caller.request(method, path, **self.options(body))
        passed = response.status_code == 400 if body is WRONG else response.is_success
        return "allowed" if passed else response.status_code


@pytest.fixture(scope="module")
def cast(site):
    whole = Cast(site)
    for role in sorted(ROLES):
        getattr(whole, role)
    return whole


def test_every_route_and_socket_has_a_row(visitor):
    # Imported late, as it reads Django's settings.
    from forkyard.web.sockets.routes import SOCKETS

    sockets = {f"WS /{route.replace('<id>', '{id}')}" for route in SOCKETS}
    assert set(map(" ".join, api_routes(visitor))) | sockets == set(TABLE)


@pytest.mark.parametrize("row", TABLE)
def test_each_role_gets_what_the_table_says(site, cast, row):
    rule, body, fresh = (*TABLE[row], None, None)[:3]
    # A look lapses by itself, and this cast is in use for longer.
    ok(cast.watcher.post(f"{cast.lesson.path}/seats/{cast['seat']}/watch"))
    got = {
        role: (Cast(site) if fresh and role in rule.allowed else cast).status(role, row, body)
        for role in sorted(ROLES)
    }
    assert got == {role: rule.status(role) for role in ROLES}


def test_maintenance_refuses_every_write_that_is_not_listed_as_open(site):
    cast, asked = Cast(site), []
    # These are checked before maintenance is, and the table's own would change things.
    bodies = {
        "POST /account/delete": {"password": PASSWORD},
        "POST /classes/{id}/undo-reset": None,
        "POST /sandboxes/{id}/undo-reset": None,
    }
    for row, (rule, *rest) in TABLE.items():
        method, route = row.split()
        if method in ("GET", "WS") or route.startswith("/admin/") or row in OPEN_IN_MAINTENANCE:
            continue
        body = bodies.get(row, rest[0] if rest else None)
        for role in rule.allowed & {"learner", "assistant", "instructor", "script", "admin"}:
            options = cast.options(body)
            asked.append((row, role, getattr(cast, role), method, cast.path(row), options))
    ok(cast.admin.put("/admin/maintenance"))
    try:
        got = {
            (row, role): (answer.status_code, answer.content and answer.json().get("code"))
            for row, role, caller, method, path, options in asked
            for answer in [caller.request(method, path, **options)]
        }
        cast.lesson.post(f"seats/{cast['seat']}/watch")
        cast.lesson.grades()
    finally:
        ok(cast.admin.delete("/admin/maintenance"))
    assert set(TABLE) > OPEN_IN_MAINTENANCE
    assert ("POST /classes/{id}/surprises", "instructor") in got
    assert got == dict.fromkeys(got, (503, "maintenance"))
