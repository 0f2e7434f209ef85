"""Classes: making one, its settings, its join code and its assistants."""

import io
from functools import partial
from typing import Annotated
from zoneinfo import available_timezones

import segno
from django.http import HttpResponse
from pydantic import AfterValidator, AwareDatetime, Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.access import controls
from forkyard.classes import seats
from forkyard.classes.staff_operations import change_class, notify_class, plan_warm_up
from forkyard.errors import BadInput, Forbidden, NotFound
from forkyard.kit.models import Arguments, Text
from forkyard.settings.config import DAY
from forkyard.web.common.endpoint import reply
from forkyard.web.common.openapi import FILE, IDEMPOTENT, PAGED, operation
from forkyard.web.common.privileged import AuditedEndpoint, ClassEndpoint
from forkyard.web.common.schemas import Code, Name, Page
from tenants.accounts.records import Link
from tenants.classes import classrooms
from tenants.classes.classrooms import MAX_WORLDS
from tenants.classes.records import ClassRecord, ClassSummary
from tenants.connection import now
from tenants.lti import members

MAX_SECONDS_AHEAD = 366 * DAY


class World(Arguments):
    scenario: Text
    dataset: Text | None = None


def _known_zone(name: str) -> str:
    if name not in available_timezones():
        raise ValueError("no time zone has that name. Give one such as Europe/Berlin")
    return name


class ClassSettings(Arguments):
    time_zone: Annotated[Text, AfterValidator(_known_zone)] | None = Field(
        None, description="Of its deadlines. UTC at first."
    )
    exercises: bool | None = Field(
        None, description="Set the scenarios' exercises, as at first. Their scores are kept if not."
    )
    varied: bool | None = Field(
        None, description="Give each seat its own variants of the exercises."
    )


class NewClass(ClassSettings):
    name: Name
    scenarios: list[Text | World] = Field(
        min_length=1, max_length=MAX_WORLDS, description="Ids, or ids with their datasets."
    )


class ClassChange(ClassSettings):
    name: Name | None = None
    paused: bool | None = None
    roster_only: bool | None = None
    sso_only: bool | None = None


class NewJoinCode(Arguments):
    seconds: Annotated[int, Field(ge=1, le=MAX_SECONDS_AHEAD)] | None = Field(
        None, description="How long it works; the setting `join_code_seconds` by default."
    )


class WarmUpPlan(Arguments):
    starts_at: AwareDatetime | None = Field(None, description="Now by default.")
    expected: Annotated[int, Field(ge=1)] | None = Field(
        None, description="Learners; by default, as many as there are seats."
    )


class ClassPage(Page[ClassSummary]):
    """Newest first."""


class Classes(AuditedEndpoint):
    def authorise(self, **route: str) -> None:
        if self.request.method == "POST" and not self.account.teaches:
            detail = "Only an instructor can make a class. An admin can make you one."
            raise Forbidden(detail, code="instructor_only")

    @operation("list_classes", {200: ClassPage}, parameters=PAGED)
    def get(self, request: Request) -> Response:
        """The classes that the caller teaches or assists in. An admin gets all."""
        return self.page(ClassPage, partial(classrooms.listed, self.store, self.account))

    @operation("create_class", {201: ClassRecord}, body=NewClass, parameters=IDEMPOTENT)
    def post(self, request: Request) -> Response:
        """Make a class. Each learner gets a sandbox of each of its scenarios."""
        given, services = self.body(NewClass), self.services
        wanted = (World(scenario=w) if isinstance(w, str) else w for w in given.scenarios)
        owner = self.caller.grant.owner
        found = (services.template(services.catalog[w.scenario], w.dataset, owner) for w in wanted)
        worlds = list({template.id: template for template in found}.values())
        classroom = classrooms.create(services, self.account, given.name, worlds, self.key)
        self.details["class"] = classroom.id
        if settings := given.model_dump(include=set(ClassSettings.model_fields), exclude_none=True):
            change_class(services, classroom.id, **settings)
        record = classrooms.describe(services, classroom, self.account, self.site)
        return reply(record, 201, f"{request.path}/{classroom.id}")


class Assist(AuditedEndpoint):
    @operation("accept_invitation", {200: ClassRecord}, body=Code)
    def post(self, request: Request) -> Response:
        """Become a class's assistant, with the code of its instructor's link."""
        code = self.body(Code).code
        classroom = classrooms.accept_invitation(self.store, self.account, code)
        self.details["class"] = classroom.id
        return reply(classrooms.describe(self.services, classroom, self.account, self.site))


class DescribingEndpoint(ClassEndpoint):
    def described(self) -> Response:
        return reply(classrooms.describe(self.services, self.classroom, self.account, self.site))


class OneClass(DescribingEndpoint):
    for_assistants = ("GET", "PATCH")

    @operation("get_class", {200: ClassRecord})
    def get(self, request: Request, id: str) -> Response:
        """The class."""
        return self.described()

    @operation("change_class", {200: ClassRecord}, body=ClassChange)
    def patch(self, request: Request, id: str) -> Response:
        """Change its name or its settings, or pause it. Assistants can only pause."""
        given = self.body(ClassChange)
        self.details = changes = given.model_dump(exclude_none=True)
        if changes.keys() - {"paused"}:
            self.require_instructor()
        if given.sso_only and not self.store.config.sso_issuer:
            raise BadInput("This site has no single sign-on. Its operator can set one up.")
        people = given.model_dump(exclude_none=True, include={"name", "roster_only"})
        classrooms.change(self.store.config, self.classroom, **people)
        in_graph = given.model_dump(exclude_none=True, exclude={"roster_only"})
        change_class(self.services, id, **in_graph)
        return self.described()

    @operation("delete_class", {204: None})
    def delete(self, request: Request, id: str) -> Response:
        """Delete the class with its seats, their sandboxes and their scores, for good."""
        self.details["class_name"] = self.classroom.name
        members.forget_class(self.services, id)
        classrooms.delete(self.services, self.classroom)
        return Response(status=204)


class JoinCode(DescribingEndpoint):
    @operation("renew_join_code", {200: ClassRecord}, body=NewJoinCode)
    def post(self, request: Request, id: str) -> Response:
        """A new code in place of the old. Those who have joined keep their seats."""
        classrooms.renew_code(self.store.config, self.classroom, self.body(NewJoinCode).seconds)
        return self.described()

    @operation("end_join_code", {200: ClassRecord})
    def delete(self, request: Request, id: str) -> Response:
        """Let the code expire now."""
        classrooms.end_code(self.store.config, self.classroom)
        return self.described()


class JoinQr(ClassEndpoint):
    for_assistants = ("GET",)

    @operation("get_join_qr", {200: FILE})
    def get(self, request: Request, id: str) -> HttpResponse:
        """The join link as a QR code, in SVG."""
        picture, link = io.BytesIO(), classrooms.join_url(self.site, self.classroom)
        segno.make_qr(link, error="m").save(picture, kind="svg", scale=8, light="#fff")
        return HttpResponse(picture.getvalue(), content_type="image/svg+xml")


class WarmUp(DescribingEndpoint):
    @operation("plan_warm_up", {200: ClassRecord}, body=WarmUpPlan)
    def put(self, request: Request, id: str) -> Response:
        """Have copies ready by a start time, so that nobody waits for one."""
        given, config = self.body(WarmUpPlan), controls.limits(self.store)
        starts_at = given.starts_at or now()
        expected = given.expected or seats.count(self.store, self.classroom.id)
        if not 0 < expected <= config.seats_per_class:
            raise BadInput(
                f"Say how many learners are expected, from 1 to {config.seats_per_class:,}."
            )
        if not -config.warm_after_seconds < (starts_at - now()).total_seconds() < MAX_SECONDS_AHEAD:
            raise BadInput("The start must be from now to a year ahead.")
        self.details = {"starts_at": starts_at.isoformat(), "expected": expected}
        plan_warm_up(self.services, id, starts_at, expected)
        return self.described()

    @operation("cancel_warm_up", {200: ClassRecord})
    def delete(self, request: Request, id: str) -> Response:
        """Free the copies that nobody has taken."""
        plan_warm_up(self.services, id, None, None)
        return self.described()


class Invitations(ClassEndpoint):
    @operation("invite_assistant", {201: Link})
    def post(self, request: Request, id: str) -> Response:
        """A link that makes one signed-in person an assistant. An earlier one stops working."""
        return reply(classrooms.invite_assistant(self.store.config, self.classroom, self.site), 201)


class OneAssistant(ClassEndpoint):
    @operation("dismiss_assistant", {204: None})
    def delete(self, request: Request, id: str, account: str) -> Response:
        """End an assistant's rights in the class."""
        if account not in self.classroom.assistants:
            raise NotFound("This class has no such assistant.")
        classrooms.dismiss_assistant(self.store, account, self.classroom)
        notify_class(self.services, id)
        return Response(status=204)
