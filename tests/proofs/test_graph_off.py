"""Every number comes from FalkorDB, and none from MongoDB. Walks whatever is installed."""

import httpx
import pymongo
import pytest
from websockets.exceptions import InvalidStatus

from support.api import PASSWORD, Visitor, ok, refusal
from support.routes import api_routes, figures, play_all
from support.stack import PLUGINS, Engines, Site, wait_for

ACCOUNT_ROUTES = {("POST", "/accounts"), ("POST", "/sessions"), ("GET", "/account")}
BODIES = {"/accounts", "/sessions", "/recoveries"}


@pytest.fixture(scope="module")
def own_engines():
    with Engines() as running:
        yield running


@pytest.fixture(scope="module")
def own_site(own_engines):
    settings = {"pool_size": 2, "sandboxes_per_visitor": 100}
    with Site(own_engines, env={"PYTHONPATH": str(PLUGINS)}, **settings) as running:
        yield running


def every_number(visitor):
    """Each scenario's headline run, its approval, and then every tool's answer."""
    numbers = {}
    for played in play_all(visitor):
        receipt = played.box.approve(played.run["result"]["decision_id"])
        answers = {tool: played.box.tool(tool, sent) for tool, sent in played.tools.items()}
        assert {answer["shape"] for answer in answers.values()} <= {"answered", "from_memory"}
        numbers[played.scenario["id"]] = figures(
            [played.run["result"], played.run["steps"], receipt["result"], answers]
        )
    return numbers


def test_with_falkordb_stopped_every_tool_and_route_fails_with_503(own_engines, own_site):
    visitor = Visitor(own_site.url)
    routes = [route for route in api_routes(visitor) if route[1] not in BODIES]
    worlds = play_all(visitor)
    for played in worlds:
        # Each has just answered, so a cache would be warm.
        for method, path, body in played.requests(routes):
            if method == "GET" or "/tools/" in path:
                assert visitor.request(method, path, body).status_code in (200, 403), path
    before = [played.box.get()["digest"] for played in worlds]

    own_engines.kill("graph")
    try:
        for played in worlds:
            for method, path, body in played.requests(routes):
                response = visitor.request(method, path, body)
                assert refusal(response, 503)["code"] == "graph_down", (method, path)
                assert int(response.headers["Retry-After"]) > 0
            with pytest.raises(InvalidStatus, match="503"):
                visitor.socket(played.run["id"]).close()
        refusal(httpx.get(f"{own_site.url}/readyz"), 503)
        ok(httpx.get(f"{own_site.url}/healthz"))
    finally:
        own_engines.start("graph")

    assert [played.box.get()["digest"] for played in worlds] == before
    assert [visitor.run(played.run["id"]) for played in worlds] == [each.run for each in worlds]


def test_with_mongodb_dropped_or_stopped_every_number_is_the_same(own_engines, own_site, email):
    member = Visitor(own_site.url)
    member.sign_up(email)
    expected = every_number(member)
    assert len(expected) >= 2

    with pymongo.MongoClient(own_site.config.mongo_url) as client:
        assert client.get_default_database().accounts.count_documents({}) == 1
        client.drop_database(client.get_default_database())
    assert every_number(member) == every_number(Visitor(own_site.url)) == expected

    own_engines.kill("mongo")
    try:
        assert every_number(member) == every_number(Visitor(own_site.url)) == expected
        ok(httpx.get(f"{own_site.url}/readyz"))
        for method, path in ACCOUNT_ROUTES:
            body = {"email": email, "password": PASSWORD} if method == "POST" else None
            assert refusal(member.request(method, path, body), 503)["code"] == "accounts_down"
        ok(member.delete("/sessions/current"))
    finally:
        own_engines.start("mongo")

    newcomer, again = Visitor(own_site.url), {"email": email, "password": PASSWORD}
    token = wait_for(lambda: newcomer.post("/accounts", again).json().get("token"), "MongoDB")
    assert ok(Visitor(own_site.url, token).get("/sandboxes"))["results"] == []
    refusal(Visitor(own_site.url).post("/accounts", again), 409)
