"""Every route and socket against every role. A route with no row here fails the suite."""

from dataclasses import dataclass, field
from functools import cached_property

import pytest
from websockets.exceptions import InvalidStatus

from forkyard.sandbox import grants
from support import loads
from support.api import PASSWORD, Visitor, ok
from support.people import Lesson, signed_in, store_of
from support.routes import api_routes, subject_of
from support.uploads import ended, imported, upload

# `watcher` is an assistant who is looking at the learner's seat, `script` the instructor's API
# token, `rival` the instructor of another class, and `agent` and `share` are the learner's.
ASSISTANTS = {"assistant", "watcher"}
INSTRUCTORS = {"instructor", "script", "admin"}
ACCOUNTS = {"member", "rival", *ASSISTANTS, *INSTRUCTORS}
TOKENS = {"agent", "share"}
NO_ACCOUNT = {"visitor", "learner", "classmate", *TOKENS}
ANYONE = ACCOUNTS | NO_ACCOUNT
PEOPLE = ANYONE - TOKENS
ROLES = ANYONE | {"nobody"}


@dataclass(frozen=True)
class Rule:
    """Whoever is neither allowed nor forbidden gets 404, and a caller with no token 401."""

    allowed: set
    forbidden: set = field(default_factory=set)

    def status(self, role):
        if role in self.allowed:
            return "allowed"
        return 401 if role == "nobody" else 403 if role in self.forbidden else 404


PUBLIC = Rule(ROLES)
GRANTED = Rule(ANYONE)
PERSON = Rule(PEOPLE, TOKENS)
SIGNED_IN = Rule(ACCOUNTS, NO_ACCOUNT)
IN_SESSION = Rule(ACCOUNTS - {"script"}, NO_ACCOUNT | {"script"})
OWN_SESSION = Rule({"member"}, NO_ACCOUNT | {"script"})
LOOK = Rule({"learner", "agent", "watcher"}, {"share"})
ACT = Rule({"learner", "agent"}, {"share", "watcher"})
DECIDE = Rule({"learner"}, {"agent", "share", "watcher"})
OWN_SEAT = Rule({"learner"}, TOKENS)
STAFF = Rule(ASSISTANTS | INSTRUCTORS, NO_ACCOUNT)
TEACH = Rule(INSTRUCTORS, NO_ACCOUNT | ASSISTANTS)
BRING = Rule(INSTRUCTORS | {"rival"}, ANYONE)
ADMIN = Rule({"admin"}, ANYONE - {"admin"})

# Allowed callers get as far as the check of a body that is wrong on purpose.
WRONG = {"unknown field": 1}
# It uses something up, so each allowed caller gets a cast of their own.
FRESH = "fresh"

TABLE = {
    "POST /visitors": (PUBLIC,),
    "GET /me": (PUBLIC,),
    "GET /privacy": (PUBLIC,),
    "GET /scenarios": (PUBLIC,),
    "GET /scenarios/{scenario}/datasets/{dataset}/picture": (PUBLIC,),
    "GET /scenarios/{scenario}/datasets/{dataset}/studies": (PUBLIC,),
    "GET /scenarios/{scenario}/statements": (PUBLIC,),
    "GET /datasets": (BRING,),
    "GET /dataset-versions": (BRING,),
    "DELETE /dataset-versions/{version}": (Rule(INSTRUCTORS, ANYONE - BRING.allowed), None, FRESH),
    "GET /imports": (BRING,),
    "POST /imports": (BRING, WRONG),
    "GET /imports/{job}": (Rule({"instructor", "script"}, ANYONE - BRING.allowed),),
    "DELETE /imports/{job}": (Rule({"instructor", "script"}, ANYONE - BRING.allowed), None, FRESH),
    "PATCH /scenarios/{scenario}/datasets/{dataset}": (ADMIN, WRONG),
    "DELETE /scenarios/{scenario}/datasets/{dataset}": (
        Rule(INSTRUCTORS, ANYONE - BRING.allowed),
        None,
        FRESH,
    ),
    "GET /sandboxes/{id}/memory": (LOOK,),
    "GET /sandboxes/{id}/schema": (LOOK,),
    "POST /sandboxes/{id}/query": (LOOK, {"cypher": "RETURN 1"}),
    "GET /runs/{id}/proof": (LOOK,),
    "POST /runs/{id}/proof": (LOOK,),
    "GET /shares/{token}": (PUBLIC,),
    "POST /recoveries": (PUBLIC, WRONG),
    "POST /accounts": (PUBLIC, WRONG),
    "POST /password-resets": (PUBLIC, WRONG),
    "POST /passwords": (PUBLIC, WRONG),
    "POST /first-admin": (PUBLIC, WRONG),
    "POST /sessions": (PUBLIC, WRONG),
    "DELETE /sessions/current": (Rule(ANYONE - {"share"}, {"share"}), None, FRESH),
    "POST /recovery-links": (PERSON, {"bring_seats": []}, FRESH),
    "GET /account": (SIGNED_IN,),
    "GET /account/export": (IN_SESSION,),
    "POST /account/password": (IN_SESSION, WRONG),
    "POST /account/delete": (IN_SESSION, WRONG),
    "GET /account/sessions": (IN_SESSION,),
    "DELETE /account/sessions/{session}": (OWN_SESSION, None, FRESH),
    "GET /account/tokens": (IN_SESSION,),
    "POST /account/tokens": (IN_SESSION, {"name": "Example"}),
    "DELETE /account/tokens/{api_token}": (OWN_SESSION, None, FRESH),
    "GET /sandboxes": (GRANTED,),
    "POST /sandboxes": (PERSON, {"scenario": "toy", "reuse": True}),
    "POST /sandboxes/import": (PERSON, lambda cast: cast.bundle),
    "POST /shares/{token}/copy": (PERSON,),
    "GET /sandboxes/{id}": (LOOK,),
    "DELETE /sandboxes/{id}": (Rule(set(), {"learner", "watcher", *TOKENS}),),
    "PATCH /sandboxes/{id}": (DECIDE, {"name": "Example"}),
    "GET /sandboxes/{id}/events": (LOOK,),
    "GET /sandboxes/{id}/diff": (LOOK,),
    "GET /sandboxes/{id}/runs": (LOOK,),
    "GET /sandboxes/{id}/decisions": (LOOK,),
    "GET /sandboxes/{id}/exercises": (LOOK,),
    "POST /sandboxes/{id}/tools/{tool}": (ACT, {"tank": "east"}),
    "POST /sandboxes/{id}/runs": (ACT, None, FRESH),
    "POST /sandboxes/{id}/exercises/{exercise}/attempts": (DECIDE,),
    "POST /sandboxes/{id}/decisions/{decision}/approve": (DECIDE, None, FRESH),
    "POST /sandboxes/{id}/decisions/{decision}/reject": (DECIDE, None, FRESH),
    "POST /sandboxes/{id}/reset": (DECIDE, None, FRESH),
    "POST /sandboxes/{id}/undo-reset": (DECIDE, lambda cast: cast.box.reset() and None, FRESH),
    "POST /sandboxes/{id}/rewind": (DECIDE, lambda cast: cast.run and {"revision": 0}, FRESH),
    "POST /sandboxes/{id}/rebuild": (DECIDE,),
    "GET /sandboxes/{id}/agents": (DECIDE,),
    "POST /sandboxes/{id}/agents": (DECIDE,),
    "DELETE /sandboxes/{id}/agents/{agent}": (DECIDE, None, FRESH),
    "POST /claims": (GRANTED, WRONG),
    "WS /ws/sandboxes/{id}": (LOOK,),
    "GET /sandboxes/{id}/export": (DECIDE,),
    "GET /sandboxes/{id}/shares": (DECIDE,),
    "DELETE /sandboxes/{id}/shares/{share}": (DECIDE, None, FRESH),
    "GET /runs/{id}": (LOOK,),
    "GET /runs/{id}/compare/{other}": (LOOK,),
    "GET /runs/{id}/recording": (LOOK,),
    "POST /runs/{id}/cancel": (ACT,),
    "POST /runs/{id}/shares": (DECIDE,),
    "WS /ws/runs/{id}": (LOOK,),
    "POST /classes/join": (
        PERSON,
        lambda cast: {"code": cast.other.code, "display_name": "A"},
        FRESH,
    ),
    "POST /seats/recover": (PERSON, lambda cast: {"code": cast.box.seat["code"]}, FRESH),
    "GET /seats": (PERSON,),
    "GET /seats/{id}": (OWN_SEAT,),
    "GET /seats/{id}/learner": (OWN_SEAT,),
    "POST /seats/{id}/sandboxes": (OWN_SEAT,),
    "DELETE /seats/{id}": (OWN_SEAT, None, FRESH),
    "WS /ws/seats/{id}": (OWN_SEAT,),
    "GET /classes": (SIGNED_IN,),
    "POST /classes": (BRING, {"name": "A", "scenarios": ["toy"]}),
    "POST /classes/assist": (
        SIGNED_IN,
        lambda cast: {"code": cast.other.post("invitations")["code"]},
    ),
    "GET /classes/{id}": (STAFF,),
    "PATCH /classes/{id}": (STAFF, {"paused": False}),
    "DELETE /classes/{id}": (TEACH, None, FRESH),
    "POST /classes/{id}/join-code": (TEACH, None, FRESH),
    "DELETE /classes/{id}/join-code": (TEACH, None, FRESH),
    "GET /classes/{id}/join-code.svg": (STAFF,),
    "PUT /classes/{id}/warm-up": (TEACH, {"expected": 1}),
    "DELETE /classes/{id}/warm-up": (TEACH,),
    "POST /classes/{id}/invitations": (TEACH,),
    "DELETE /classes/{id}/assistants/{account}": (TEACH, None, FRESH),
    "POST /classes/{id}/roster": (TEACH, b"Name\nOn the roster\n"),
    "GET /classes/{id}/seats": (STAFF,),
    "PATCH /classes/{id}/seats/{seat}": (TEACH, {"name": "Renamed"}),
    "DELETE /classes/{id}/seats/{seat}": (TEACH, None, FRESH),
    "POST /classes/{id}/seats/{seat}/code": (STAFF, None, FRESH),
    "POST /classes/{id}/seats/{seat}/watch": (STAFF, None, FRESH),
    "DELETE /classes/{id}/seats/{seat}/watch": (STAFF, None, FRESH),
    "POST /classes/{id}/seats/{seat}/merge": (STAFF, WRONG),
    "DELETE /classes/{id}/seats/{seat}/merge": (STAFF,),
    "POST /classes/{id}/seats/{seat}/keep-apart": (STAFF,),
    "POST /classes/{id}/confirmations": (STAFF,),
    "POST /classes/{id}/personal-links": (TEACH,),
    "GET /classes/{id}/board": (STAFF,),
    "WS /ws/classes/{id}": (STAFF,),
    "GET /classes/{id}/grades.csv": (TEACH,),
    "GET /classes/{id}/grades.xlsx": (TEACH,),
    "GET /classes/{id}/orders": (STAFF,),
    "POST /classes/{id}/reset": (STAFF, None, FRESH),
    "POST /classes/{id}/undo-reset": (
        STAFF,
        lambda cast: cast.lesson.post("reset") and None,
        FRESH,
    ),
    "POST /classes/{id}/sandboxes": (TEACH, None, FRESH),
    "POST /classes/{id}/start": (TEACH, WRONG),
    "POST /classes/{id}/surprises": (
        TEACH,
        {"tool": "drain", "arguments": {"tank": "east"}},
        FRESH,
    ),
    "GET /admin/overview": (ADMIN,),
    "GET /admin/quotas": (ADMIN,),
    "PATCH /admin/quotas": (ADMIN, {"quotas": {}}),
    "PUT /admin/maintenance": (ADMIN, WRONG),
    "DELETE /admin/maintenance": (ADMIN,),
    "GET /admin/sandboxes": (ADMIN,),
    "POST /admin/sandboxes/{id}/reset": (ADMIN, None, FRESH),
    "DELETE /admin/sandboxes/{id}": (ADMIN, None, FRESH),
    "GET /admin/accounts": (ADMIN,),
    "POST /admin/accounts": (ADMIN, {"email": "invited@example.org", "role": "member"}),
    "PATCH /admin/accounts/{account}": (ADMIN, {"role": "member"}),
    "DELETE /admin/accounts/{account}": (ADMIN, None, FRESH),
    "GET /admin/blocks": (ADMIN,),
    "POST /admin/blocks": (ADMIN, {"target": "192.0.2.77"}),
    "DELETE /admin/blocks/{block}": (ADMIN,),
    "GET /admin/audit": (ADMIN,),
    "GET /admin/load-tests": (ADMIN,),
    "POST /admin/load-tests": (ADMIN, WRONG),
    "GET /admin/load-tests/{test}": (ADMIN,),
    "POST /admin/load-tests/{test}/cancel": (ADMIN,),
    "GET /admin/load-tests/{test}/compare/{second}": (ADMIN,),
    "GET /admin/load-tests/{test}/report.json": (ADMIN,),
    "GET /admin/load-tests/{test}/report.csv": (ADMIN,),
    "WS /ws/load-tests/{id}": (ADMIN,),
}


# The writes that maintenance lets through, beside those of the admin's console. It refuses any
# other. These only look, get people in and out, or stop something or take access away.
OPEN_IN_MAINTENANCE = {
    "POST /visitors",
    "POST /recovery-links",
    "POST /recoveries",
    "POST /claims",
    "POST /accounts",
    "POST /password-resets",
    "POST /passwords",
    "POST /first-admin",
    "POST /sessions",
    "DELETE /sessions/current",
    "POST /account/password",
    "DELETE /account/sessions/{session}",
    "POST /account/tokens",
    "DELETE /account/tokens/{api_token}",
    "DELETE /sandboxes/{id}",
    "POST /sandboxes/{id}/query",
    "POST /sandboxes/{id}/agents",
    "DELETE /sandboxes/{id}/agents/{agent}",
    "POST /runs/{id}/shares",
    "DELETE /sandboxes/{id}/shares/{share}",
    "POST /runs/{id}/cancel",
    "POST /runs/{id}/proof",
    "POST /seats/recover",
    "POST /seats/{id}/sandboxes",
    "DELETE /seats/{id}",
    "POST /classes/{id}/seats/{seat}/watch",
    "DELETE /classes/{id}/seats/{seat}/watch",
}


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

    def _api_token(self, person):
        return ok(person.post("/account/tokens", {"name": "Example"}))

    lesson = cached_property(lambda self: Lesson(self.instructor))
    other = cached_property(lambda self: Lesson(self.rival))
    box = cached_property(lambda self: self.lesson.join())
    run = cached_property(lambda self: self.box.run())
    link = cached_property(lambda self: ok(self.learner.post(f"/runs/{self.run['id']}/shares")))
    load_test = cached_property(lambda self: loads.cancelled(self.admin, loads.start(self.admin)))
    job = cached_property(lambda self: ended(self.instructor, upload(self.instructor)))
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
        return {
            "scenario": lambda: "toy",
            "dataset": lambda: "tanks",
            "job": lambda: self.job["id"],
            "uploaded": lambda: self.job["name"],
            "version": lambda: self.version,
            "tool": lambda: "drain",
            "exercise": lambda: "empty_two",
            "sandbox": lambda: self.box.id,
            "run": lambda: self.run["id"],
            "other": lambda: self.run["id"],
            "decision": lambda: self.run["result"]["decision_id"],
            "share": lambda: self.link["id"],
            "agent": lambda: self.agent.token.partition(".")[0],
            "token": lambda: self.link["token"],
            "classroom": lambda: self.lesson.id,
            "seat": lambda: self.box.seat["id"],
            "account": lambda: self.assistant.id,
            "session": lambda: ok(self.member.get("/account/sessions"))[0]["id"],
            "api_token": lambda: self._api_token(self.member)["id"],
            "test": lambda: self.load_test["id"],
            "second": lambda: self.load_test["id"],
            "block": lambda: ok(self.admin.post("/admin/blocks", {"target": "192.0.2.78"}))["key"],
        }[name]()

    def path(self, row):
        method, route = row.split()
        if method == "DELETE":
            route = route.replace("{dataset}", "{uploaded}")
        return route.replace("{id}", f"{{{subject_of(route)}}}").format_map(self)

    def status(self, role, row, body):
        method, caller, path = row.split()[0], getattr(self, role), self.path(row)
        if method == "WS":
            try:
                with caller.listen(path.removeprefix("/ws")):
                    return "allowed"
            except InvalidStatus as refused:
                return refused.response.status_code
        sent = body(self) if callable(body) else body
        options = {"content": sent} if isinstance(sent, bytes) else {"body": sent}
        response = caller.request(method, path, **options)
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
            sent = body(cast) if callable(body) else body
            options = {"content": sent} if isinstance(sent, bytes) else {"body": sent}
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
