"""A course of an LMS, and the class that it is linked to."""

from collections.abc import Sequence

from django.core import signing
from mongoengine import (
    BooleanField,
    DateTimeField,
    DictField,
    Document,
    FloatField,
    IntField,
    ListField,
    NotUniqueError,
    StringField,
)

from forkyard.assignments import stored
from forkyard.classes import classes
from forkyard.classes.staff_operations import change_class
from forkyard.core.services import Services
from forkyard.errors import BadInput, Conflict
from forkyard.settings.config import HOUR, Config
from forkyard.storage.store import Store, hashed
from forkyard.worlds.templates import Template
from tenants.accounts.accounts import Account
from tenants.classes import classrooms
from tenants.classes.classrooms import Classroom
from tenants.connection import FORMAT_VERSION, accounts_database, ensure_indexes, stored_as
from tenants.lti.claims import Message
from tenants.lti.launches import Launch

EXERCISES = "exercises"
"""The column of a link that names no assignment."""
MAX_LINKS_TO_ONE = 10


class Course(Document):  # type: ignore[misc]
    id = StringField(primary_key=True)
    format = IntField(default=FORMAT_VERSION)
    platform = StringField(required=True)
    classroom = StringField(required=True, unique=True)
    title = StringField(default="")
    members_url = StringField()
    lineitems_url = StringField()
    scopes = ListField(StringField())
    columns = DictField()
    """By assignment, the addresses of its columns. There is none until one is found or made."""
    news = IntField(default=0)
    """Rises when something but a score calls for a look."""
    compared = StringField()
    """What the scores were made from when they were last compared with those sent."""
    checked_at = DateTimeField()
    """When the roster was last asked for. Refused scores are then tried again too."""
    roster_at = DateTimeField()
    roster_error = StringField()
    failures = IntField(default=0)
    retry_at = DateTimeField()

    meta = stored_as("lti_courses", "platform")


class Member(Document):  # type: ignore[misc]
    """It outlasts an unlinking, so that the next link can tell who has left meanwhile."""

    id = StringField(primary_key=True)
    classroom = StringField(required=True)
    course = StringField(required=True)
    account = StringField(required=True)
    user = StringField(required=True)
    """The LMS's id for them."""
    role = StringField()
    """Unset once they have left the course."""
    seat = StringField()
    seen_at = DateTimeField(required=True)
    """When the LMS last said what their role is."""

    meta = stored_as("lti_members", "classroom", "course")


class Delivery(Document):  # type: ignore[misc]
    """One learner's latest score in one column, and what has become of it."""

    id = StringField(primary_key=True)
    course = StringField(required=True)
    user = StringField(required=True)
    seat = StringField(required=True)
    column = StringField(required=True)
    url = StringField(default="")
    score = FloatField()
    points = IntField(required=True)
    handed_in_at = IntField()
    is_first = BooleanField(default=True)
    """No score of theirs has reached this column yet."""
    state = StringField(default="waiting")
    reason = StringField(default="")
    at = DateTimeField(required=True)

    meta = stored_as("lti_scores", "course")


def id_of(launch: Launch) -> str:
    message = launch.message
    return hashed("course", launch.platform, message.deployment, message.context.id)[:24]


def find(config: Config, **wanted: object) -> list[Course]:
    with accounts_database(config):
        return list(Course.objects(**wanted))


def make_class(
    services: Services, launch: Launch, account: Account, worlds: Sequence[Template]
) -> None:
    name = launch.message.context.title[:80] or "A course"
    classroom = classrooms.create(services, account, name, list(worlds), launch.id)
    classrooms.change(services.store.config, classroom, roster_only=True)
    change_class(services, classroom.id, varied=True)
    _link(services, launch, classroom.id)


def link_code(class_id: str) -> str:
    return signing.dumps(class_id, salt="lti link")


def link_class(services: Services, launch: Launch, code: str) -> None:
    try:
        class_id = signing.loads(code.strip(), salt="lti link", max_age=HOUR)
    except signing.BadSignature:
        raise BadInput("That link code is incomplete, or over an hour old.") from None
    _link(services, launch, class_id)


def _link(services: Services, launch: Launch, class_id: str) -> None:
    store, own_id = services.store, id_of(launch)
    classes.get(store, class_id)
    course = Course(id=own_id, platform=launch.platform, classroom=class_id)
    with accounts_database(store.config):
        ensure_indexes(Course, Member, Delivery)
        try:
            course.save(force_insert=True)
        except NotUniqueError:
            if not Course.objects(id=own_id, classroom=class_id):
                detail = "That class, or this course, is linked already."
                raise Conflict(detail, code="already_linked") from None


def linked_column(store: Store, course: Course, message: Message) -> str | None:
    """The assignment that a link leads to, or the exercises. None if that is gone or a draft."""
    if message.assignment in ("", EXERCISES):
        return EXERCISES
    listed = stored.of_class(store, course.classroom)
    # The links of a course that was copied in the LMS have last term's ids.
    titled = [each for each in listed if each.spec.title == message.link.title]
    found = [each for each in listed if each.id == message.assignment] or titled
    return found[0].id if len(found) == 1 and found[0].spec.published else None


def note_launch(services: Services, course: Course, launch: Launch, column: str | None) -> None:
    """Keep the addresses of its services, which only a launch tells."""
    store, message = services.store, launch.message
    if not classes.get(store, course.classroom).lms:
        change_class(services, course.classroom, lms=True)
    told = {
        "title": message.context.title,
        "members_url": message.roster.context_memberships_url,
        "lineitems_url": message.grading.lineitems,
        "scopes": message.grading.scope,
    }
    changes = {name: value for name, value in told.items() if value and value != course[name]}
    url, known = message.grading.lineitem, course.columns.get(column)
    if column and not message.picks:
        if url and url not in (known or ()):
            changes[f"columns__{column}"] = [*(known or ()), url][-MAX_LINKS_TO_ONE:]
        elif known is None and column != EXERCISES and message.grading.lineitems:
            changes[f"columns__{column}"] = []
    with accounts_database(store.config):
        if changes:
            course.modify(**changes, inc__news=1)


def check_soon(config: Config, course: Course) -> None:
    with accounts_database(config):
        course.modify(unset__checked_at=True, unset__retry_at=True, inc__news=1)


def unlink(services: Services, course: Course) -> None:
    with accounts_database(services.store.config):
        if Classroom.objects(id=course.classroom):
            change_class(services, course.classroom, lms=False)
        Delivery.objects(course=course.id).delete()
        course.delete()
