"""Gives a course's people their place in its class, and takes it away when they leave."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from pylti1p3.names_roles import NamesRolesProvisioningService

from forkyard.classes import seats
from forkyard.core.services import Services
from forkyard.storage.notifications import board_group
from forkyard.storage.store import Store, hashed
from tenants.accounts import accounts
from tenants.accounts.accounts import Account
from tenants.classes import classrooms, learners
from tenants.classes.learners import Learner
from tenants.connection import accounts_database, now
from tenants.lti.calling import Connector, PlatformFailed, failures_explained
from tenants.lti.claims import Person
from tenants.lti.courses import Course, Member


def account_id(platform_id: str, user: str) -> str:
    """An LMS's word on an address opens no account, so each of its people has one apart."""
    return hashed("lms account", platform_id, user)[:24]


def account_of(store: Store, platform_id: str, person: Person) -> Account:
    own_id = account_id(platform_id, person.user_id)
    return accounts.without_address(store.config, own_id, person.full_name, "lms")


def admit(services: Services, course: Course, people: Sequence[Person]) -> list[Member]:
    """Give each the place that their role calls for. Safe to repeat."""
    store, class_id = services.store, course.classroom
    with accounts_database(store.config):
        known = {each.user: each for each in Member.objects(course=course.id)}
    records, members, changed = learners.of_class(store.config, class_id), [], []
    taken = {each.seat for each in known.values()}
    for person in people:
        user = person.user_id
        member = known.get(user) or Member(id=hashed(course.id, user), course=course.id, user=user)
        if member.role != person.role:
            _leave(store, course, member)
        if person.role == "learner":
            free = [row for row in records.values() if row.on_roster and row.id not in taken]
            member.seat = (
                member.seat or _row_of(person, free) or hashed(course.id, "seat", user)[:24]
            )
            taken.add(member.seat)
            if (record := _updated(records.get(member.seat), member.seat, person)) != records.get(
                member.seat
            ):
                changed.append(record)
        elif person.role:
            classrooms.appoint(
                store.config, class_id, account_id(course.platform, user), person.role
            )
        member.role, member.seen_at = person.role, now()
        members.append(member)
    seats.add(store, class_id, [each.seat for each in members if each.role == "learner"])
    learners.save(store.config, class_id, changed)
    with accounts_database(store.config):
        for member in members:
            member.save()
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
    _drop_unseen(services.store, course, asked_at)


def _drop_unseen(store: Store, course: Course, since: datetime) -> None:
    with accounts_database(store.config):
        for member in Member.objects(course=course.id, role__ne=None, seen_at__lt=since):
            _leave(store, course, member)
            member.modify(unset__role=True)


def _leave(store: Store, course: Course, member: Member) -> None:
    """A seat stays, with its work. Its devices are signed out, and its code changes."""
    if member.role == "learner":
        if details := seats.find(store, member.seat):
            seats.recode(store, details.seat)
    elif member.role:
        classrooms.dismiss(store, course.classroom, account_id(course.platform, member.user))


def _row_of(person: Person, rows: Sequence[Learner]) -> str | None:
    """Their row of a roster that was imported before the class was linked."""
    own_id, email = learners.id_key(person.lis_person_sourcedid), person.email.casefold()
    by_id = [row for row in rows if own_id and learners.id_key(row.student_id) == own_id]
    found = by_id or [row for row in rows if email and row.email == email]
    return found[0].id if len(found) == 1 else None


def _updated(old: Learner | None, seat_id: str, person: Person) -> Learner:
    old = old or Learner(seat_id, f"Learner {seat_id[:6]}")
    corrected = person.full_name in old.former_names
    return replace(
        old,
        name=old.name if corrected else person.full_name or old.name,
        email=person.email.casefold() or old.email,
        student_id=old.student_id or person.lis_person_sourcedid[:64],
        on_roster=True,
    )
