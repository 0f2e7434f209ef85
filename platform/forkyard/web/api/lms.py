"""LMSs, as an admin registers them and as a class's staff follow theirs."""

from datetime import datetime

from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from forkyard.errors import Conflict
from forkyard.kit.models import Arguments, Data, copied
from forkyard.web.common.endpoint import reply
from forkyard.web.common.openapi import operation
from forkyard.web.common.privileged import AdminEndpoint, ClassEndpoint
from tenants.connection import accounts_database
from tenants.lti import courses, members, platforms, registering, status
from tenants.lti.platforms import Address, PlatformSettings
from tenants.lti.status import LmsStatus


class PlatformRecord(PlatformSettings):
    id: str
    courses: int


class ToolKeyRecord(Data):
    id: int
    created_at: datetime


class LmsSetUp(Data):
    login_url: str
    launch_url: str = Field(description="Also its redirect and its deep linking address.")
    keys_url: str
    keys: list[ToolKeyRecord] = Field(description="The first signs.")
    platforms: list[PlatformRecord]


class KeyRotation(Arguments):
    after: int = Field(ge=0, le=10**9, description="The id of the key that signs now.")


class LmsAddress(Arguments):
    address: Address = Field(description="Where people open the LMS.")


class LmsCode(Data):
    text: str = Field(description="It works for an hour.")


class LmsEndpoint(AdminEndpoint):
    def set_up(self) -> Response:
        config, site = self.store.config, self.site
        return reply(
            LmsSetUp(
                login_url=f"{site}/lti/login",
                launch_url=f"{site}/lti/launch",
                keys_url=f"{site}/lti/jwks",
                keys=[copied(ToolKeyRecord, key) for key in platforms.keys(config)],
                platforms=[
                    copied(
                        PlatformRecord, each, courses=len(courses.find(config, platform=each.id))
                    )
                    for each in platforms.listed(config)
                ],
            )
        )


class Platforms(LmsEndpoint):
    @operation("get_lms_set_up", {200: LmsSetUp})
    def get(self, request: Request) -> Response:
        """The values to paste into an LMS, and the platforms that are registered."""
        return self.set_up()

    @operation("save_platform", {200: LmsSetUp}, body=PlatformSettings)
    def post(self, request: Request) -> Response:
        """Register a platform, or replace the one that has this issuer and client id."""
        self.details = {
            "platform": platforms.save(self.store.config, self.body(PlatformSettings)).id
        }
        return self.set_up()


class OnePlatform(LmsEndpoint):
    @operation("remove_platform", {204: None})
    def delete(self, request: Request, platform: str) -> Response:
        """Remove it, and unlink its courses. Their classes stay."""
        config = self.store.config
        found = platforms.get(config, platform)
        for course in courses.find(config, platform=platform):
            members.unlink(self.services, course)
        with accounts_database(config):
            found.delete()
        return Response(status=204)


class RegistrationLinks(LmsEndpoint):
    @operation("create_registration_link", {201: LmsCode}, body=LmsAddress)
    def post(self, request: Request) -> Response:
        """A link for one dynamic registration, by the LMS at this address."""
        return reply(
            LmsCode(text=registering.link_for(self.site, self.body(LmsAddress).address)), 201
        )


class ToolKeys(LmsEndpoint):
    @operation("rotate_lms_key", {200: LmsSetUp}, body=KeyRotation)
    def post(self, request: Request) -> Response:
        """Sign with a new key. The last one is published until the next rotation."""
        platforms.rotate_key(self.store.config, self.body(KeyRotation).after)
        return self.set_up()


class ClassLms(ClassEndpoint):
    for_assistants = ("GET", "POST")

    @operation("get_lms_status", {200: LmsStatus})
    def get(self, request: Request, id: str) -> Response:
        """Its course, with the scores that were sent, that wait and that were refused."""
        return reply(status.of_class(self.services, id))

    @operation("check_lms", {202: LmsStatus})
    def post(self, request: Request, id: str) -> Response:
        """Have the next round read the roster, and send all that has not been taken."""
        for course in courses.find(self.store.config, classroom=id):
            courses.check_soon(self.store.config, course)
        return reply(status.of_class(self.services, id), 202)

    @operation("unlink_course", {204: None})
    def delete(self, request: Request, id: str) -> Response:
        """Stop following its course. Seats and scores stay."""
        for course in courses.find(self.store.config, classroom=id):
            members.unlink(self.services, course)
        return Response(status=204)


class LinkCodes(ClassEndpoint):
    @operation("create_link_code", {201: LmsCode})
    def post(self, request: Request, id: str) -> Response:
        """A code with which a course's first launch links this class."""
        if courses.find(self.store.config, classroom=id):
            raise Conflict("This class is linked to a course already.", code="already_linked")
        return reply(LmsCode(text=courses.link_code(id)), 201)
