"""A visitor who uses the real HTTP API and sockets."""

import json
import re

import httpx
from websockets.sync.client import connect

from support.stack import Site, wait_for

ENDED = ("finished", "failed", "cancelled")
PASSWORD = "an example passphrase"


class Visitor:
    def __init__(self, url, token=None):
        self.url = url
        self.token = token or ok(self.anonymous("POST", "/visitors"))["token"]

    def anonymous(self, method, path, **options):
        return _client.request(method, f"{self.url}/api/v1{path}", **options)

    def request(self, method, path, body=None, *, key=None, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        if key:
            headers["Idempotency-Key"] = key
        return self.anonymous(method, path, json=body, headers=headers, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def patch(self, path, body):
        return self.request("PATCH", path, body)

    def put(self, path, body=None):
        return self.request("PUT", path, body)

    def delete(self, path):
        return self.request("DELETE", path)

    def open(self, scenario="toy", **more):
        return Box(self, ok(self.post("/sandboxes", {"scenario": scenario, **more}))["id"])

    def sign_in(self, email, password=PASSWORD):
        self.token = ok(self.post("/sessions", {"email": email, "password": password}))["token"]

    def sign_up(self, email):
        code = mailed_code(self.url, email, lambda: ok(self.post("/accounts", {"email": email})))
        self.token = ok(self.post("/passwords", {"code": code, "password": PASSWORD}))["token"]

    def run(self, run_id):
        return ok(self.get(f"/runs/{run_id}"))

    def ended(self, run_id):
        run = self.run(run_id)
        if run["state"] in ENDED:
            return run

        def has_ended():
            """From the list, which leaves out the steps: a real run's come to megabytes."""
            listed = ok(self.get(f"/sandboxes/{run['sandbox_id']}/runs"))["results"]
            return any(each["id"] == run_id and each["state"] in ENDED for each in listed)

        wait_for(has_ended, "the run's end")
        return self.run(run_id)

    def socket(self, run_id, after=0, **options):
        return self.listen(f"/runs/{run_id}?after={after}", **options)

    def listen(self, path, **options):
        options.setdefault("additional_headers", {"Authorization": f"Bearer {self.token}"})
        address = f"{self.url.replace('http', 'ws')}/ws{path}"
        return connect(address, max_size=None, proxy=None, **options)


class Box:
    """A sandbox over HTTP. Its methods expect success."""

    def __init__(self, visitor, sandbox_id):
        self.visitor = visitor
        self.id = sandbox_id
        self.path = f"/sandboxes/{sandbox_id}"

    def get(self):
        return ok(self.visitor.get(self.path))

    def post(self, route, body=None, **options):
        return self.visitor.post(f"{self.path}/{route}", body, **options)

    def tool(self, name, arguments=None, **options):
        return ok(self.post(f"tools/{name}", arguments, **options))

    def start(self, arguments=None, procedure=None):
        return ok(self.post("runs", {"procedure": procedure, "arguments": arguments}))["id"]

    def run(self, arguments=None, procedure=None):
        return self.visitor.ended(self.start(arguments, procedure))

    def approve(self, decision_id):
        return ok(self.post(f"decisions/{decision_id}/approve"))

    def reset(self, **options):
        return ok(self.post("reset", **options))

    def listed(self, what):
        return ok(self.visitor.get(f"{self.path}/{what}"))["results"]


def ok(response):
    assert response.is_success, f"{response.status_code}: {response.text}"
    return response.json() if response.content else None


def mailed_code(url, email, ask):
    """The code in the link that the site at `url` prints for this address, once `ask` is called."""
    site = next(each for each in Site.running if each.url == url)
    known = len(site.stderr())
    ask()
    pattern = re.compile(rf"Mail to {re.escape(email)}:.*?/password#(\S+)\n", re.DOTALL)
    return wait_for(lambda: pattern.search(site.stderr()[known:]), "the mail")[1]


def refusal(response, status):
    """The problem document of a response that must have this status."""
    assert response.status_code == status, response.text[:500]
    assert response.headers["Content-Type"] == "application/problem+json"
    document = response.json()
    assert document["status"] == status
    assert document["detail"]
    return document


def heard(socket, until=lambda message: message["type"] == "run.ended"):
    """Messages up to and including the first that satisfies `until`."""
    messages = []
    while not messages or not until(messages[-1]):
        messages.append(json.loads(socket.recv(timeout=90)))
    return messages


class _NoCookies(httpx.Client):
    def build_request(self, *args, **kwargs):
        request = super().build_request(*args, **kwargs)
        if "Cookie" not in (kwargs.get("headers") or {}):
            request.headers.pop("Cookie", None)
        return request


_client = _NoCookies(timeout=90, trust_env=False, limits=httpx.Limits(keepalive_expiry=2))
