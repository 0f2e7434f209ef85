"""A class's people: its instructor, its assistants, and the codes that let others in."""

import re
import secrets
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta

from mongoengine import (
    BooleanField,
    DateTimeField,
    Document,
    IntField,
    ListField,
    NotUniqueError,
    Q,
    StringField,
)
from pymongo.errors import OperationFailure

from forkyard.access import controls, grants
from forkyard.classes import seats
from forkyard.classes.classes import NoSuchClass
from forkyard.classes.staff_operations import class_state, create_class, delete_class
from forkyard.core.services import Services
from forkyard.errors import Conflict, Forbidden, NotFound
from forkyard.settings.config import Config
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import Store, hashed
from forkyard.worlds.templates import Template
from tenants import deadlines
from tenants.accounts import accounts
from tenants.accounts.accounts import Account
from tenants.accounts.records import Link
from tenants.classes import learners
from tenants.classes.records import ClassRecord, ClassSummary, StaffMember, StaffRole
from tenants.connection import FORMAT_VERSION, accounts_database, ensure_indexes, now, stored_as

# Codes are read off a projector, so they have no look-alike characters.
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE_LENGTH = 8
MAX_ASSISTANTS = 50
MAX_WORLDS = 8


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(CODE_LENGTH))


class Classroom(Document):  # type: ignore[misc]
    id = StringField(primary_key=True)
    format = IntField(default=FORMAT_VERSION)
    request = StringField(required=True)
    name = StringField(required=True)
    instructor = StringField(required=True)
    lms_instructors = ListField(StringField())
    """Those whom an LMS names. They teach this class, whatever their accounts' roles."""
    assistants = ListField(StringField())
    join_code = StringField(default=_new_code, unique=True)
    join_issued_at = DateTimeField()
    """Unset while the class has its first code."""
    join_expires_at = DateTimeField(required=True)
    roster_only = BooleanField(default=False)
    created_at = DateTimeField(default=now)

    meta = stored_as("classes", "instructor", "lms_instructors", "assistants")

    @property
    def join_period(self) -> tuple[datetime, datetime]:
        return self.join_issued_at or self.created_at, self.join_expires_at

    def role_of(self, account: Account) -> StaffRole | None:
        if (
            account.id == self.instructor and account.teaches
        ) or account.id in self.lms_instructors:
            return "instructor"
        if account.role == "admin":
            return "admin"
        return "assistant" if account.id in self.assistants else None


class Invitation(Document):  # type: ignore[misc]
    id = StringField(primary_key=True)
    """The code's hash."""
    classroom = StringField(required=True)
    issued_at = DateTimeField()
    expires_at = DateTimeField(required=True)
    accepted_by = StringField()

    meta = stored_as("invitations", "classroom")


class BadCode(NotFound):
    code = "bad_code"


def typed_code(text: str) -> str:
    """A code as people type or paste it: in any case, spaced out, or as its whole link."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).rpartition("#")[2]).upper()


def create(
    services: Services, account: Account, name: str, worlds: list[Template], key: str | None
) -> Classroom:
    config = controls.limits(services.store)
    idempotency = IdempotencyKey.of(key, name, *(world.id for world in worlds))
    class_id = hashed(account.id, idempotency.key)[:24]
    with accounts_database(config):
        if not Classroom.objects(id=class_id):
            if Classroom.objects(instructor=account.id).count() >= config.classes_per_instructor:
                detail = f"You have the limit of {config.classes_per_instructor:,} classes."
                raise Conflict(f"{detail} Delete one first.", code="too_many_classes")
            ensure_indexes(Classroom)
            create_class(services, class_id, name, worlds)
        while (classroom := Classroom.objects(id=class_id).first()) is None:
            new = Classroom(
                id=class_id, request=idempotency.request, name=name, instructor=account.id
            )
            new.join_expires_at = now() + timedelta(seconds=config.join_code_seconds)
            with suppress(NotUniqueError):
                new.save(force_insert=True)
    idempotency.check_same(classroom.request)
    found: Classroom = classroom
    return found


def for_staff(config: Config, account: Account, class_id: str) -> tuple[Classroom, StaffRole]:
    """The class, and the account's role in it. Anyone else gets the 404 of no such class."""
    with accounts_database(config):
        classroom = Classroom.objects(id=class_id).first()
    if classroom is None or (role := classroom.role_of(account)) is None:
        raise NoSuchClass
    return classroom, role


def with_code(config: Config, code: str) -> Classroom:
    with accounts_database(config):
        classroom: Classroom | None = Classroom.objects(join_code=typed_code(code)).first()
    if classroom is None:
        raise BadCode("No class has this code. Check it with your instructor.")
    return classroom


def listed(store: Store, account: Account, skip: int, limit: int) -> list[ClassSummary]:
    """The classes that the account teaches or assists in, newest first. An admin gets all."""
    wanted = Q(assistants=account.id) | Q(lms_instructors=account.id)
    if account.teaches:
        wanted = Q() if account.role == "admin" else wanted | Q(instructor=account.id)
    with accounts_database(store.config):
        found = Classroom.objects(wanted).order_by("-created_at", "id").skip(skip).limit(limit)
        return [_summary(store, classroom, account) for classroom in found]


def taught_by(config: Config, account: Account) -> list[Classroom]:
    with accounts_database(config):
        return list(Classroom.objects(instructor=account.id))


def describe(services: Services, classroom: Classroom, account: Account, site: str) -> ClassRecord:
    expires_at = deadlines.extended(services.store, *classroom.join_period)
    assistants = accounts.emails_of(services.store.config, classroom.assistants)
    return ClassRecord(
        **dict(_summary(services.store, classroom, account)),
        **dict(class_state(services, classroom.id)),
        join_code=classroom.join_code,
        join_url=join_url(site, classroom),
        join_expires_at=expires_at,
        join_open=now() < expires_at,
        roster_only=classroom.roster_only,
        assistants=[StaffMember(id=key, email=email) for key, email in assistants.items()],
    )


def code_has_expired(store: Store, classroom: Classroom) -> bool:
    return deadlines.has_passed(store, *classroom.join_period)


def join_url(site: str, classroom: Classroom) -> str:
    return Link.to(site, "join", classroom.join_code, classroom.join_expires_at).url


def change(config: Config, classroom: Classroom, **changes: str | bool | datetime) -> None:
    with accounts_database(config):
        if changes and not classroom.modify(**changes):
            raise NoSuchClass


def renew_code(config: Config, classroom: Classroom, seconds: int | None) -> None:
    expires_at = now() + timedelta(seconds=seconds or config.join_code_seconds)
    code = _new_code()
    change(config, classroom, join_code=code, join_issued_at=now(), join_expires_at=expires_at)


def end_code(config: Config, classroom: Classroom) -> None:
    # With no lifetime left, there is none for an outage to extend.
    ended_at = now()
    change(config, classroom, join_issued_at=ended_at, join_expires_at=ended_at)


def invite_assistant(config: Config, classroom: Classroom, site: str) -> Link:
    """Make a link that replaces any earlier one. Inviting by address would reveal accounts."""
    code, issued_at = secrets.token_urlsafe(24), now()
    expires_at = issued_at + timedelta(seconds=config.invitation_seconds)
    with accounts_database(config):
        # Format 1 had MongoDB delete each at its deadline, which an outage now moves.
        with suppress(OperationFailure):
            Invitation._get_collection().drop_index("expires_at_1")
        ensure_indexes(Invitation)
        Invitation(
            id=hashed(code), classroom=classroom.id, issued_at=issued_at, expires_at=expires_at
        ).save()
        others = Invitation.objects(classroom=classroom.id, id__ne=hashed(code))
        others.filter(issued_at__not__gt=issued_at).delete()
    return Link.to(site, "assist", code, expires_at)


def accept_invitation(store: Store, account: Account, code: str) -> Classroom:
    """Add the account as an assistant. The link is marked first, so a repeat can finish this."""
    refused = NotFound(
        "This invitation is incomplete, has expired, has been used or was replaced.",
        code="bad_link",
    )
    with accounts_database(store.config):
        usable = Invitation.objects(id=hashed(code), accepted_by__in=[None, account.id])
        invitation = usable.first()
        classroom: Classroom | None = (
            invitation and Classroom.objects(id=invitation.classroom).first()
        )
        if classroom is None:
            raise refused
        issued_at = invitation.issued_at or classroom.created_at
        if deadlines.has_passed(store, issued_at, invitation.expires_at):
            raise refused
        # Staff who try the link out don't use it up.
        if classroom.role_of(account):
            return classroom
        if len(classroom.assistants) >= MAX_ASSISTANTS:
            raise Forbidden(f"This class has its limit of {MAX_ASSISTANTS} assistants.")
        if not usable.update_one(accepted_by=account.id):
            raise refused
        classroom.modify(add_to_set__assistants=account.id)
    return classroom


def appoint(config: Config, class_id: str, account_id: str, role: str) -> None:
    """Put someone on the staff on an LMS's word."""
    field = "lms_instructors" if role == "instructor" else "assistants"
    with accounts_database(config):
        Classroom.objects(id=class_id).update_one(**{f"add_to_set__{field}": account_id})


def dismiss(store: Store, class_id: str, account_id: str) -> None:
    with accounts_database(store.config):
        Classroom.objects(id=class_id).update_one(pull__lms_instructors=account_id)
        if classroom := Classroom.objects(id=class_id).first():
            dismiss_assistant(store, account_id, classroom)


def dismiss_assistant(store: Store, account_id: str, classroom: Classroom | None = None) -> None:
    """Remove an assistant from one class, or from all."""
    # Before as well as after: once they are off the list, a repeat finds nobody to dismiss.
    seats.release(store, grants.owner_of(account_id), "watcher")
    with accounts_database(store.config):
        used = Invitation.objects(accepted_by=account_id)
        assisted = Classroom.objects(assistants=account_id)
        if classroom:
            used, assisted = used.filter(classroom=classroom.id), assisted.filter(id=classroom.id)
        used.delete()
        assisted.update(pull__assistants=account_id)
    seats.release(store, grants.owner_of(account_id), "watcher")


def delete(services: Services, classroom: Classroom) -> None:
    """Delete the class. Its record goes last, so a deletion that is cut short can be repeated."""
    delete_class(services, classroom.id)
    learners.forget(services.store.config, classroom.id)
    with accounts_database(services.store.config):
        Invitation.objects(classroom=classroom.id).delete()
        classroom.delete()


def _summary(store: Store, classroom: Classroom, account: Account) -> ClassSummary:
    config = store.config
    return ClassSummary(
        id=classroom.id,
        name=classroom.name,
        role=classroom.role_of(account) or "assistant",
        instructor=accounts.emails_of(config, [classroom.instructor]).get(classroom.instructor),
        seats=seats.count(store, classroom.id),
        created_at=classroom.created_at,
    )
