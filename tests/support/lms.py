"""An LMS on loopback. Its LTI is lti1p3platform's, and its dynamic registration is a stand-in."""

import json
import re
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import httpx
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from pylti1p3.dynamic_registration import generate_key_pair

from support.api import Visitor, ok

LTI = "https://purl.imsglobal.org/spec/lti"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
ROLES = {
    "instructor": [f"{MEMBERSHIP}#Instructor"],
    "assistant": [f"{MEMBERSHIP}#Instructor", f"{MEMBERSHIP}/Instructor#TeachingAssistant"],
    "learner": [f"{MEMBERSHIP}#Learner"],
    "dean": ["http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"],
}
PAGE_SIZE = 2


class Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **_):
        return self._registration

    def get_tool_key_set(self):
        return self.fetch_public_key(self._registration.get_tool_key_set_url())


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Message(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_):
        return launch_data


class Gradebook(AssignmentsGradesService):
    update_lineitem = delete_lineitem = get_results = find_lineitem = None

    def find_lineitems(self, **_):
        return {"content": self.lms.columns, "has_next": False}

    def create_lineitem(self, creation_data):
        return self.lms.add_column(creation_data)

    def update_score(self, line_item_id, score):
        if score["userId"] in self.lms.refused_users:
            return UpdateScoreStatus.NOTAPPLIED
        self.lms.scores.append(score | {"column": int(line_item_id)})
        return UpdateScoreStatus.SUCCESS


class Members(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(id=self.lms.course, label="EX", title="Example course")

    def get_member_data_page(self, page=1, limit=None):
        listed = [
            {
                "user_id": user,
                "roles": ROLES[role],
                "name": f"Example {user}",
                "email": f"{user}@example.org",
            }
            for user, role in self.lms.people.items()
        ]
        end = page * limit
        return {"content": listed[end - limit : end], "has_next": end < len(listed)}


class Lms:
    """One course. It is at `localhost`, so a site at 127.0.0.1 is a third party to it."""

    def __init__(self, site_url):
        self.site, self.course, self.client_id = site_url, token_hex(4), token_hex(4)
        self.people = {"teacher": "instructor", "ada": "learner"}
        self.columns, self.scores, self.links, self.requests = [], [], [], []
        self.refused_users, self.down, self.claims = set(), False, {}
        lms = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                lms.answer(self)

            def do_POST(self):
                lms.answer(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://localhost:{self._server.server_port}"
        private, public = generate_key_pair(2048)
        self.registration = (
            Registration()
            .set_iss(self.url)
            .set_client_id(self.client_id)
            .set_deployment_id("1")
            .set_oidc_login_url(f"{site_url}/lti/login")
            .set_launch_url(f"{site_url}/lti/launch")
            .set_deeplink_launch_url(f"{site_url}/lti/launch")
            .set_tool_key_set_url(f"{site_url}/lti/jwks")
            .set_platform_private_key(private)
            .set_platform_public_key(public)
        )
        self.settings = {
            "name": f"Example LMS {self.course}",
            "issuer": self.url,
            "client_id": self.client_id,
        }
        self.settings |= {"deployments": ["1"]}
        self.settings |= {
            f"{name}_url": f"{self.url}/{name}" for name in ("login", "token", "keys")
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def configuration(self):
        return Configuration(registration=self.registration)

    def add_column(self, item):
        self.columns.append(item | {"id": f"{self.url}/columns/{len(self.columns)}"})
        return self.columns[-1]

    def start_url(self, user, link="course"):
        """`link` is a link's number, `pick` for deep linking, or `course` for a plain link."""
        login = Login(None, self.configuration)
        login.set_lti_message_hint(str(link))
        return login.initiate_login(user)

    def launch_form(self, asked):
        user, link = asked["login_hint"], asked["lti_message_hint"]
        message = Message(SimpleNamespace(get_data=asked), self.configuration)
        message.set_user_data(
            user, ROLES[self.people[user]], f"Example {user}", f"{user}@example.org"
        )
        message.set_launch_context_claim(self.course, context_title="Example course")
        message.set_nrps(f"{self.url}/members?limit={PAGE_SIZE}")
        item = self.links[int(link)] if link.isdigit() else {}
        message.set_resource_link_claim(link, title=item.get("title"))
        message.set_ags(f"{self.url}/columns", item.get("column"))
        message.set_custom_parameters_claim(item.get("custom", {}))
        if link == "pick":
            message.set_dl(f"{self.url}/picked")
        if "exp" in self.claims:
            message.set_id_token_expiration(0)
        message.set_extra_claims(self.claims)
        return message.lti_launch()

    def answer(self, handler):
        address = urlsplit(handler.path)
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0))).decode()
        self.requests.append(address.path)
        asked = dict(parse_qsl(address.query)) | dict(parse_qsl(body))
        status, content, headers = (
            (503, "Down.", {}) if self.down else self._route(handler, address.path, asked, body)
        )
        handler.send_response(status)
        is_page = isinstance(content, str)
        for name, value in (
            {"Content-Type": "text/html" if is_page else "application/json"} | headers
        ).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write((content if is_page else json.dumps(content)).encode())

    def _route(self, handler, path, asked, body):
        if path.startswith(("/columns", "/members")):
            return self._service(handler, path, asked, body)
        return 200, getattr(self, f"_{path.strip('/')}", lambda *_: "")(asked, body), {}

    def _frame(self, asked, _):
        return (
            f'<iframe title="Tool" src="{escape(asked["url"])}" width="95%" height="600"></iframe>'
        )

    def _login(self, asked, _):
        form = self.launch_form(asked)
        fields = "".join(
            f'<input type="hidden" name="{n}" value="{escape(form[n])}">'
            for n in ("state", "id_token")
        )
        script = "<script>document.forms[0].submit()</script>"
        return f'<form method="post" action="{form["launch_url"]}">{fields}</form>{script}'

    def _keys(self, *_):
        return self.configuration.get_jwks()

    def _token(self, asked, _):
        return self.configuration.get_access_token(asked)

    def _picked(self, asked, _):
        for item in self.configuration.validate_deeplinking_resp(asked):
            self.links.append(item | {"column": self.add_column(item["lineItem"])["id"]})
        return "<p>The link is added.</p>"

    def _configuration(self, *_):
        names = {"authorization_endpoint": "login", "token_endpoint": "token", "jwks_uri": "keys"}
        urls = {
            name: f"{self.url}/{path}"
            for name, path in (names | {"registration_endpoint": "tools"}).items()
        }
        return {"issuer": self.url, **urls}

    def _tools(self, _, body):
        self.tool = json.loads(body)
        own = f"{LTI}-tool-configuration"
        return self.tool | {
            "client_id": self.client_id,
            own: self.tool[own] | {"deployment_id": "1"},
        }

    def _service(self, handler, path, asked, body):
        numbers = {name: int(asked[name]) for name in ("page", "limit") if name in asked}
        request = SimpleNamespace(
            method=handler.command,
            headers=handler.headers,
            get_data=numbers,
            json=json.loads(body or "null"),
        )
        if path == "/members":
            service, call, given = (
                Members(request, self.configuration, self.url + path),
                "get_members",
                {},
            )
        else:
            service = Gradebook(request, self.configuration, f"{self.url}/columns")
            given = {"line_item_id": path.split("/")[2]} if path.endswith("/scores") else {}
            call = "update_score" if given else "create_lineitem" if body else "get_lineitems"
        service.lms = self
        reply = service.handle_resp(getattr(service, f"handle_{call}"), **given)
        result = reply.result or {"message": reply.message}
        following = {"Link": generate_next_link(result["next"])} if result.get("next") else {}
        return reply.code, result.get("content", result), following

    def register(self, admin):
        listed = ok(admin.post("/admin/lms", self.settings))["platforms"]
        self.id = next(each["id"] for each in listed if each["client_id"] == self.client_id)
        return self

    def latest(self, user, column=0):
        own = [s for s in self.scores if (s["userId"], s["column"]) == (user, column)]
        return own[-1].get("scoreGiven") if own else None


class Browser:
    """As much of a browser as a launch needs."""

    def __init__(self, lms):
        self.lms, self.client = (
            lms,
            httpx.Client(base_url=lms.site, follow_redirects=True, timeout=60),
        )

    def signed_form(self, user, link="course"):
        sent_on = self.client.get(self.lms.start_url(user, link), follow_redirects=False)
        return self.lms.launch_form(dict(parse_qsl(urlsplit(sent_on.headers["Location"]).query)))

    def send(self, form):
        self.page = self.client.post("/lti/launch", data=form)
        return self.page

    def launch(self, user, link="course"):
        return self.send(self.signed_form(user, link))

    def value(self, name, after=""):
        return re.search(f'name="{name}" value="([^"]*)"[^<]*{after}', self.page.text)[1]

    def submit(self, path, **fields):
        self.page = self.client.post(path, data={"ticket": self.value("ticket")} | fields)
        return self.page

    def pick(self, title):
        self.launch("teacher", "pick")
        httpx.post(f"{self.lms.url}/picked", data={"JWT": self.value("JWT", title)})
        return len(self.lms.links) - 1

    @property
    def visitor(self):
        return Visitor(self.lms.site, self.client.cookies["forkyard"])
