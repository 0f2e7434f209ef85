"""Accounts of every role, and classes, on a running site."""

import csv
import io
import secrets
from functools import cache

from django.contrib.auth.hashers import PBKDF2PasswordHasher

from forkyard.access import grants
from forkyard.storage.store import Store
from support.api import PASSWORD, Box, Visitor, ok
from tenants.accounts import accounts

store_of = cache(Store.connect)


@cache
def _password_hash():
    return PBKDF2PasswordHasher().encode(PASSWORD, "a salt for every example account", 1000)


def signed_in(site, role="member"):
    """A new account's session, made directly: hashing a password would slow every test."""
    email = f"{role}-{secrets.token_hex(5)}@example.org"
    account = accounts.create(site.config, email, role=role, password_hash=_password_hash())
    store = store_of(site.config)
    person = Visitor(site.url, grants.token_for(store, grants.for_account(store, account.id)))
    person.email, person.id = email, account.id
    return person


class Lesson:
    """A class over HTTP. Its methods expect success."""

    def __init__(self, instructor, scenarios=("toy",), name="Example class"):
        self.instructor = instructor
        self.made = ok(instructor.post("/classes", {"name": name, "scenarios": list(scenarios)}))
        self.id, self.code = self.made["id"], self.made["join_code"]
        self.path = f"/classes/{self.id}"

    def knock(self, name, visitor=None):
        visitor = visitor or Visitor(self.instructor.url)
        return visitor.post("/classes/join", {"code": self.code, "display_name": name})

    def join(self, name="Learner A", visitor=None):
        """The new seat's first sandbox, with the `seat` itself."""
        visitor = visitor or Visitor(self.instructor.url)
        seat = ok(self.knock(name, visitor))
        box = Box(visitor, seat["sandboxes"][0]["id"])
        box.seat = seat
        return box

    def enter(self, code, visitor=None, **options):
        """As `join`, with a seat's own code."""
        visitor = visitor or Visitor(self.instructor.url)
        seat = ok(visitor.post("/seats/recover", {"code": code, **options}))
        box = Box(visitor, seat["sandboxes"][0]["id"])
        box.seat = seat
        return box

    def entry(self, name):
        """The one seat of that name in the staff's list."""
        (found,) = (each for each in self.get("seats") if each["name"] == name)
        return found

    def grades(self):
        text = self.instructor.get(f"{self.path}/grades.csv").content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    def get(self, route):
        return ok(self.instructor.get(f"{self.path}/{route}"))

    def post(self, route, body=None, **options):
        return ok(self.instructor.post(f"{self.path}/{route}", body, **options))

    def change(self, **changes):
        return ok(self.instructor.patch(self.path, changes))

    def upload(self, content, preview="false"):
        route = f"{self.path}/roster?preview={preview}"
        return self.instructor.post(route, content=content)

    def assistant(self, site):
        person = signed_in(site)
        ok(person.post("/classes/assist", {"code": self.post("invitations")["code"]}))
        return person

    def row(self, box):
        return next(seat for seat in self.get("board")["seats"] if seat["id"] == box.seat["id"])
