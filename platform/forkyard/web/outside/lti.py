"""The routes that an LMS sends a browser to."""

import secrets
from contextlib import suppress
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from pylti1p3.registration import Registration

from forkyard.access import controls, grants
from forkyard.assignments.learner_operations import open_assignment
from forkyard.classes import seats
from forkyard.classes.learner_operations import open_seat
from forkyard.core.caller import Caller
from forkyard.errors import BadInput, Forbidden, NotFound
from forkyard.settings.config import HOUR
from forkyard.storage import rates
from forkyard.storage.store import hashed
from forkyard.web.common import callers
from forkyard.web.outside.base import OutsidePage
from forkyard.worlds.templates import Template
from tenants.admin import audit
from tenants.classes.classrooms import MAX_WORLDS
from tenants.lti import courses, deep_links, launches, members, platforms, registering
from tenants.lti.courses import EXERCISES, Member
from tenants.lti.launches import BadLaunch

BROWSER_COOKIE = "forkyard_launch"


class LtiPage(OutsidePage):
    heading = "Forkyard couldn't be opened"

    def prepare(self) -> None:
        self.launch_url = f"{self.site}/lti/launch"
        self.partners = sorted({o for p in platforms.listed(self.config) for o in p.origins})


class Keys(OutsidePage):
    def get(self, request: HttpRequest) -> HttpResponse:
        published = [Registration.get_jwk(key.public) for key in platforms.keys(self.config)]
        return JsonResponse({"keys": published})


class Login(LtiPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        browser = request.COOKIES.get(BROWSER_COOKIE) or secrets.token_urlsafe(24)
        asked = request.GET.dict() | request.POST.dict()
        response = HttpResponseRedirect(
            launches.login_url(self.config, asked, self.launch_url, browser)
        )
        self.set_cookie(response, BROWSER_COOKIE, browser, HOUR)
        return response

    post = get


class Launch(LtiPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        raise BadLaunch(f"This address takes launches from an LMS. {launches.AGAIN}")

    def post(self, request: HttpRequest) -> HttpResponse:
        if error := request.POST.get("error"):
            detail = f"The LMS didn't say who you are ({error[:100]}). Sign in to it first."
            raise BadLaunch(f"{detail} {launches.AGAIN}")
        limit = self.config.wrong_codes_per_minute
        with rates.failures(self.store, "refused launches", self.address, limit, BadLaunch):
            sent = (request.POST.get(name, "") for name in ("state", "id_token"))
            ticket = launches.accept(self.config, *sent)
        # Another site's POST brings no cookies, and the GET that follows it does.
        return HttpResponseRedirect(f"/lti/enter?{urlencode({'ticket': ticket})}", status=303)


class LaunchedPage(LtiPage):
    """A page after a launch. Its ticket stands in for a cookie."""

    def prepare(self) -> None:
        super().prepare()
        request = self.request
        if request.method == "POST":
            callers.check_origin(request)
        self.ticket = request.POST.get("ticket") or request.GET.get("ticket", "")
        self.launch = launches.with_ticket(self.config, self.ticket)
        self.partners = platforms.get(self.config, self.launch.platform).origins
        self.message, self.person = self.launch.message, self.launch.message.person
        self.course = next(iter(courses.find(self.config, id=courses.id_of(self.launch))), None)
        if self.person.role is None:
            raise Forbidden("Forkyard is for this course's instructors, assistants and learners.")
        if (self.course is None or self.message.picks) and self.person.role != "instructor":
            raise Forbidden("An instructor of this course has to set this up first. Ask them.")

    def offered(self) -> list[Template]:
        account_id = members.account_id(self.launch.platform, self.person.user_id)
        return self.services.templates(grants.owner_of(account_id))

    def set_up_page(self, problem: str = "") -> HttpResponse:
        about = {"ticket": self.ticket, "course": self.message.context.title, "problem": problem}
        return self.page("set_up", 400 if problem else 200, worlds=self.offered(), **about)


class SetUp(LaunchedPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        if self.course is None:
            controls.read(self.store).require_open()
            account = members.account_of(self.store, self.launch.platform, self.person)
            entry = audit.begin(self.config, account.id, "link_course", "lti/set-up")
            chosen = [t for t in self.offered() if t.id in request.POST.getlist("world")]
            try:
                if "code" in request.POST:
                    courses.link_class(self.services, self.launch, request.POST["code"])
                elif 0 < len(chosen) <= MAX_WORLDS:
                    courses.make_class(self.services, self.launch, account, chosen)
                else:
                    raise BadInput(f"Choose from one to {MAX_WORLDS} networks.")
            except BadInput as refusal:
                audit.finish(self.config, entry, refusal.status, {})
                return self.set_up_page(refusal.detail)
            (course,) = courses.find(self.config, id=courses.id_of(self.launch))
            members.drop_other_courses(self.store, course)
            audit.finish(self.config, entry, 201, {"class": course.classroom})
        return HttpResponseRedirect(f"/lti/enter?{urlencode({'ticket': self.ticket})}", status=303)


class Enter(LaunchedPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        if (course := self.course) is None:
            return self.set_up_page()
        column = courses.linked_column(self.store, course, self.message)
        courses.note_launch(self.services, course, self.launch, column)
        framed = request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")
        about = {"ticket": self.ticket, "person": self.person.full_name, "framed": framed}
        if self.message.picks:
            choices = deep_links.choices(self.services, self.launch, course, self.launch_url)
            back = self.message.linking["deep_link_return_url"]
            return self.page("pick", choices=choices, back=back, **about | {"framed": True})
        if column is None:
            return self.page("enter", course=course.title, dead_link=True, **about)
        # Without its login's cookie, this may be someone else's launch. The person must say so.
        if framed or hashed(request.COOKIES.get(BROWSER_COOKIE, "")) != self.launch.browser:
            return self.page("enter", course=course.title, **about)
        return self.post(request)

    def post(self, request: HttpRequest) -> HttpResponse:
        if (course := self.course) is None:
            return self.set_up_page()
        launches.use_up(self.config, self.launch)
        account = members.account_of(self.store, self.launch.platform, self.person)
        member, grant = members.enter(self.services, course, self.launch), self.sign_in(account)
        column = courses.linked_column(self.store, course, self.message)
        wanted = None if column == EXERCISES else column
        if member.role != "learner":
            page = f"/classes/{course.classroom}/assignments"
            return self.go_in(grant, f"{page}/{wanted}" if wanted else page)
        seats.hold(self.store, member.seat, grants.owner_of(account.id))
        return self.go_in(grant, _room(Caller(self.services, grant, self.address), member, wanted))


def _room(caller: Caller, member: Member, assignment_id: str | None) -> str:
    # An assignment that hasn't opened is listed, with its time, beside any of their rooms.
    with suppress(NotFound):
        if assignment_id:
            sandbox = open_assignment(caller, member.seat, assignment_id, to_start=False)
            return f"/sandboxes/{sandbox.id}?{urlencode({'assignment': assignment_id})}"
    opened = open_seat(caller, member.seat).sandboxes
    return f"/sandboxes/{opened[0].id}" if opened else "/sandboxes"


class Register(OutsidePage):
    heading = "The registration failed"

    def get(self, request: HttpRequest) -> HttpResponse:
        code, url, token = (
            request.GET.get(name, "")
            for name in ("code", "openid_configuration", "registration_token")
        )
        self.partners = [registering.origin_in(code)]
        platform = registering.register(self.config, self.site, code, url, token)
        text = "You can close this. The LMS may need the tool to be activated."
        if not platform.deployments:
            text += " Then add its deployment id to the platform, on Forkyard's admin page."
        return self.page("message", heading="Forkyard is registered", text=text, closes=True)
