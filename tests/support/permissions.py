"""Which roles may use each route and socket, and which writes maintenance lets through."""

import json
from dataclasses import dataclass, field
from secrets import token_hex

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

ASSIGNMENT = "/classes/{id}/assignments/{assignment}"
DRAFT = {"title": "Example", "tasks": [{"kind": "written", "brief": "Why?"}]}
NEW_TEAM = {"name": "Example", "seats": []}


def _in_a_team(cast):
    cast.lesson.post("teams", NEW_TEAM | {"seats": [cast["seat"]]})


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
    "POST /import-previews": (BRING, WRONG),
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
    "GET /sandboxes/{id}/alternatives": (LOOK,),
    "POST /sandboxes/{id}/alternatives": (ACT, lambda cast: {"name": token_hex(4)}),
    "PATCH /sandboxes/{id}/alternatives/{alternative}": (DECIDE, {"name": "Renamed"}),
    "DELETE /sandboxes/{id}/alternatives/{alternative}": (DECIDE, None, FRESH),
    "POST /sandboxes/{id}/alternatives/{alternative}/restore": (DECIDE, None, FRESH),
    "GET /sandboxes/{id}/comparison": (LOOK,),
    "GET /sandboxes/{id}/geojson": (LOOK,),
    "GET /sandboxes/{id}/assumptions": (LOOK,),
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
    "GET /runs/{id}/steps/{number}": (LOOK,),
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
    "GET /seats/{id}/team": (OWN_SEAT,),
    "POST /seats/{id}/team": (OWN_SEAT, _in_a_team, FRESH),
    "GET /seats/{id}/assignments": (OWN_SEAT,),
    "POST /seats/{id}/assignments/{assignment}/sandbox": (OWN_SEAT,),
    "POST /seats/{id}/assignments/{assignment}/tasks/{task}/attempts": (OWN_SEAT, {"text": "A"}),
    "GET /classes/{id}/teams": (STAFF,),
    "POST /classes/{id}/teams": (STAFF, NEW_TEAM),
    "PUT /classes/{id}/teams/{team}": (STAFF, NEW_TEAM),
    "DELETE /classes/{id}/teams/{team}": (TEACH, None, FRESH),
    "POST /classes/{id}/team-draws": (STAFF, {"size": 2}, FRESH),
    "POST /classes/{id}/copy": (TEACH, {"name": "Next term"}),
    "GET /classes/{id}/course": (TEACH,),
    "POST /classes/{id}/course": (
        TEACH,
        json.dumps({"format": 1, "assignments": [DRAFT]}).encode(),
    ),
    "POST /classes/{id}/example-course": (TEACH,),
    "GET /classes/{id}/assignments": (STAFF,),
    "POST /classes/{id}/assignments": (TEACH, DRAFT),
    f"GET {ASSIGNMENT}": (STAFF,),
    f"PUT {ASSIGNMENT}": (TEACH, DRAFT | {"discard_scores": True}, FRESH),
    f"DELETE {ASSIGNMENT}": (TEACH, None, FRESH),
    f"POST {ASSIGNMENT}/copy": (TEACH,),
    f"GET {ASSIGNMENT}/preview": (STAFF,),
    f"POST {ASSIGNMENT}/preview": (STAFF, None, FRESH),
    f"POST {ASSIGNMENT}/tasks/{{task}}/trials": (STAFF, WRONG),
    f"GET {ASSIGNMENT}/insight": (STAFF,),
    f"POST {ASSIGNMENT}/regrade": (TEACH, None, FRESH),
    f"GET {ASSIGNMENT}/seats/{{seat}}": (STAFF,),
    f"PUT {ASSIGNMENT}/seats/{{seat}}/extension": (TEACH, {"more_attempts": 1}),
    f"PUT {ASSIGNMENT}/seats/{{seat}}/tasks/{{task}}/override": (
        STAFF,
        {"score": 1, "comment": "A"},
    ),
    f"GET {ASSIGNMENT}/attempts/{{attempt}}": (STAFF,),
    f"PUT {ASSIGNMENT}/attempts/{{attempt}}": (STAFF, {"score": 1}),
    f"GET {ASSIGNMENT}/grades.csv": (TEACH,),
    f"GET {ASSIGNMENT}/grades.xlsx": (TEACH,),
    "GET /classes/{id}/lms": (STAFF,),
    "POST /classes/{id}/lms": (STAFF,),
    "DELETE /classes/{id}/lms": (TEACH,),
    "POST /classes/{id}/lms/link-codes": (TEACH,),
    "GET /admin/lms": (ADMIN,),
    "POST /admin/lms": (ADMIN, WRONG),
    "DELETE /admin/lms/platforms/{platform}": (ADMIN,),
    "POST /admin/lms/registration-links": (ADMIN, {"address": "https://lms.example.org"}),
    "POST /admin/lms/keys": (ADMIN, WRONG),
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
    "POST /seats/{id}/team",
    "POST /seats/{id}/assignments/{assignment}/sandbox",
    "DELETE /seats/{id}",
    "POST /classes/{id}/seats/{seat}/watch",
    "DELETE /classes/{id}/seats/{seat}/watch",
}
