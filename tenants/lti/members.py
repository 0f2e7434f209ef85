"""Gives a course's people their place in its class, and takes it away when they leave."""

from collections.abc import Sequence
from dataclasses import replace

from pylti1p3.names_roles import NamesRolesProvisioningService

from forkyard.classes import seats
from forkyard.core.services import Services
from forkyard.storage.notifications import board_group
from forkyard.storage.store import Store, hashed
from tenants.accounts import accounts
from tenants.accounts.accounts import Account
from tenants.classes import classrooms, learners
from tenants.classes.classrooms import Classroom
from tenants.classes.learners import Learner
from tenants.connection import accounts_database, now
from tenants.lti import courses
from tenants.lti.calling import Connector, PlatformFailed, failures_explained
from tenants.lti.claims import Person
from tenants.lti.courses import Course, Member
from tenants.lti.launches import AGAIN, BadLaunch, Launch


def account_id(platform_id: str, user: str) -> str:
    """An LMS's word on an address opens no account, so each of its people has one apart."""
    return hashed("lms account", platform_id, user)[:24]


def account_of(store: Store, platform_id: str, person: Person) -> Account:
    own_id = account_id(platform_id, person.user_id)
    return accounts.without_address(store.config, own_id, person.full_name, "lms")


def enter(services: Services, course: Course, launch: Launch) -> Member:
    """Admit whoever launched, unless the LMS has said something else of them since."""
    person = launch.message.person
    with accounts_database(services.store.config):
        own_id = hashed(course.classroom, account_id(course.platform, person.user_id))
        if Member.objects(id=own_id, seen_at__gt=launch.made_at, role__ne=person.role):
            raise BadLaunch(f"Your place in the course has changed. {AGAIN}")
    return admit(services, course, [person])[0]


def admit(services: Services, course: Course, people: Sequence[Person]) -> list[Member]:
    """Give each the place that their role calls for. Safe to repeat."""
    store, class_id = services.store, course.classroom
    with accounts_database(store.config):
        known = {each.account: each for each in Member.objects(classroom=class_id)}
    records, members, changed = learners.of_class(store.config, class_id), [], []
    taken = {each.seat for each in known.values()}
    for person in people:
        account = account_id(course.platform, person.user_id)
        member = known.get(account) or Member(
            id=hashed(class_id, account), classroom=class_id, account=account, user=person.user_id
        )
        if member.role != person.role:
            _leave(store, member)
            if member.seat and person.role == "learner":
                seats.readmit(store, member.seat)
        if person.role == "learner":
            free = [row for row in records.values() if row.on_roster and row.id not in taken]
            member.seat = member.seat or _row_of(person, free) or hashed("seat", member.id)[:24]
            taken.add(member.seat)
            if (record := _updated(old := records.get(member.seat), member, person)) != old:
                changed.append(record)
        elif person.role:
            classrooms.appoint(store.config, class_id, account, person.role)
        member.course, member.role, member.seen_at = course.id, person.role, now()
        members.append(member)
    seats.add(store, class_id, [each.seat for each in members if each.role == "learner"])
    learners.save(store.config, class_id, changed)
    with accounts_database(store.config):
        for member in members:
            # A launch and a reading of the roster may both find that someone is new.
            fields = member.to_mongo().to_dict()
            Member.objects(id=fields.pop("_id")).update_one(upsert=True, **fields)
    if changed:
        services.notify(board_group(class_id))
    return members


def follow_roster(services: Services, course: Course, connector: Connector) -> None:
    asked_at = now()
    service = NamesRolesProvisioningService(
        connector, {"context_memberships_url": course.members_url}
    )
    with failures_explained():
        people = {p.user_id: p for p in map(Person.model_validate, service.get_members())}
    if not people:
        raise PlatformFailed("The LMS listed nobody, so nobody was removed.", refused=True)
    admit(services, course, [each for each in people.values() if each.role])
    _drop(services.store, course, seen_at__lt=asked_at)


def drop_other_courses(store: Store, course: Course) -> None:
    """When a class is linked to another course, the people of the last one leave."""
    _drop(store, course, course__ne=course.id)


def unlink(services: Services, course: Course) -> None:
    """Its learners keep their seats. Its staff go, unless the class would then have none."""
    config = services.store.config
    with accounts_database(config):
        classroom = Classroom.objects(id=course.classroom).first()
    if (owner := classroom and accounts.find(config, classroom.instructor)) and owner.teaches:
        _drop(services.store, course, role__in=["instructor", "assistant"])
    courses.unlink(services, course)


def forget_class(services: Services, class_id: str) -> None:
    for course in courses.find(services.store.config, classroom=class_id):
        courses.unlink(services, course)
    with accounts_database(services.store.config):
        Member.objects(classroom=class_id).delete()


def _drop(store: Store, linked: Course, /, **which: object) -> None:
    with accounts_database(store.config):
        for member in Member.objects(classroom=linked.classroom, role__ne=None).filter(**which):
            _leave(store, member)
            member.modify(unset__role=True, seen_at=now())


def _leave(store: Store, member: Member) -> None:
    """A seat stays, with its work."""
    if member.role == "learner":
        if details := seats.find(store, member.seat):
            seats.recode(store, details.seat, left=True)
    elif member.role:
        classrooms.dismiss(store, member.classroom, member.account)


def _row_of(person: Person, rows: Sequence[Learner]) -> str | None:
    """Their row of a roster that was imported before the class was linked."""
    own_id, email = learners.id_key(person.lis_person_sourcedid), person.email.casefold()
    by_id = [row for row in rows if own_id and learners.id_key(row.student_id) == own_id]
    found = by_id or [row for row in rows if email and row.email == email]
    return found[0].id if len(found) == 1 else None


def _updated(old: Learner | None, member: Member, person: Person) -> Learner:
    old = old or Learner(member.seat, f"Learner {member.seat[:6]}")
    corrected = person.full_name in old.former_names
    return replace(
        old,
        name=old.name if corrected else person.full_name or old.name,
        email=person.email.casefold() or old.email,
        student_id=old.student_id or person.lis_person_sourcedid[:64],
        on_roster=True,
        lms_account=member.account,
    )
