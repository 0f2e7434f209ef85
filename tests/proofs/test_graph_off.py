"""Every number comes from FalkorDB, and none from MongoDB. Walks whatever is installed."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import pymongo
import pytest
from websockets.exceptions import InvalidStatus

from forkyard import contract
from forkyard.core.catalog import Catalog
from support import loads
from support.api import PASSWORD, Visitor, ok, refusal
from support.assignments import FULL_TANKS, Assignment, ids_around
from support.local import Local
from support.mcp import connected
from support.people import Lesson, signed_in
from support.routes import api_routes, figures, play_all
from support.stack import PLUGINS, Engines, Site, wait_for
from support.uploads import upload
from tenants.accounts import accounts

CHEATS = PLUGINS.with_name("cheats")
# Every walk includes this scenario, and must find fault with it alone.
CHEAT = "mongo_reading"

# With no token to look up, these read their bodies first. The last two give only
# settings and code.
GRAPH_LAST = {
    *("/accounts", "/password-resets", "/passwords", "/first-admin", "/sessions", "/recoveries"),
    *("/privacy", "/scenarios/{scenario}/statements"),
}


@pytest.fixture(scope="module")
def own_engines():
    with Engines() as running:
        yield running


@pytest.fixture(scope="module")
def own_site(own_engines):
    settings = {"pool_size": 2, "sandboxes_per_visitor": 100, "metrics_token": "example"}
    with Site(own_engines, env={"PYTHONPATH": f"{PLUGINS}:{CHEATS}"}, **settings) as running:
        yield running


@pytest.fixture(scope="module")
def undisturbed(own_site):
    """Every scenario as an account plays it with all engines up, and the numbers that it gets."""
    worlds = play_all(signed_in(own_site, "admin"))
    numbers = every_number(worlds)
    for *_, answers in numbers.values():
        assert {answer["shape"] for answer in answers.values()} <= {"answered", "from_memory"}
    return worlds, numbers


def every_number(worlds):
    """Each scenario's headline run, its approval, and then every tool's answer or error."""
    numbers = {}
    for played in worlds:
        receipt = played.box.approve(played.run["result"]["decision_id"])
        answers = {
            tool: played.box.post(f"tools/{tool}", sent).json()
            for tool, sent in played.tools.items()
        }
        numbers[played.scenario["id"]] = figures(
            [played.run["result"], played.run["steps"], receipt["result"], answers]
        )
    return numbers


def scenarios_that_differ(caller, expected):
    found = every_number(play_all(caller))
    assert found.keys() == expected.keys()
    return [name for name in expected if found[name] != expected[name]]


def test_with_falkordb_stopped_every_tool_and_route_fails_with_503(
    own_engines, own_site, undisturbed
):
    worlds, _ = undisturbed
    visitor = worlds[0].visitor
    routes = [route for route in api_routes(visitor) if route[1] not in GRAPH_LAST]
    lesson = Lesson(visitor)
    box = lesson.join(visitor=visitor)
    seat, coursework = box.seat, ids_around(lesson, box)
    load_test = loads.cancelled(visitor, loads.start(visitor))["id"]
    job = ok(upload(visitor, "tanks-off"))["id"]
    for played in worlds:
        played.ids |= {"job": job, "classroom": lesson.id, "seat": seat["id"]}
        played.ids |= {"test": load_test, "second": load_test} | coursework
    # Each tool has just answered, and now each page does, so a cache would be warm.
    pages = (each for played in worlds for each in played.requests(routes))
    for path in dict.fromkeys(path for method, path, _ in pages if method == "GET"):
        assert visitor.get(path).status_code == 200, path
    before = [played.box.get()["digest"] for played in worlds]
    agent = ok(worlds[0].box.post("agents"))["token"]

    own_engines.kill("graph")
    try:
        with connected(own_site, agent, worlds[0].scenario["id"]) as client:
            for tool, sent in worlds[0].tools.items():
                assert client.refusal(tool, **sent).startswith("graph_down"), tool
        for played in worlds:
            for method, path, body in played.requests(routes):
                response = visitor.request(method, path, body)
                assert refusal(response, 503)["code"] == "graph_down", (method, path)
                assert int(response.headers["Retry-After"]) > 0
            for path in (f"/runs/{played.run['id']}", lesson.path, f"/seats/{seat['id']}"):
                with pytest.raises(InvalidStatus, match="503"):
                    visitor.listen(path).close()
        refusal(httpx.get(f"{own_site.url}/readyz"), 503)
        ok(httpx.get(f"{own_site.url}/healthz"))
        metrics = httpx.get(f"{own_site.url}/metrics", headers={"Authorization": "Bearer example"})
        assert 'forkyard_engine_up{engine="FalkorDB"} 0.0' in metrics.text
        assert "forkyard_sandboxes" not in metrics.text
        logged = (own_site.home / "logs/web.log").read_text()
        assert '"status": 503, "code": "graph_down"' in logged
        assert worlds[0].share["token"] not in logged
    finally:
        own_engines.start("graph")

    assert [played.box.get()["digest"] for played in worlds] == before
    assert [visitor.run(played.run["id"]) for played in worlds] == [each.run for each in worlds]


@pytest.mark.parametrize(
    ("name", "faults"),
    [("toy", []), ("caching", ["cached_levels answered. Keep no answer between calls."])],
)
def test_a_tool_that_caches_its_answer_is_caught(own_engines, monkeypatch, name, faults):
    """With FalkorDB stopped, the permission check refuses before any tool's cache is asked.

    So the contract cuts off only the sandbox's graph. test_contract.py runs it on every scenario.
    """
    monkeypatch.syspath_prepend(PLUGINS)
    monkeypatch.syspath_prepend(CHEATS)
    scenario = Catalog.installed()[name]
    local = Local(own_engines.config, [scenario], namespace=name, pool_size=0)
    findings = contract.check(local.services, scenario)
    assert next(each for each in findings if "out of reach" in each.check).faults == faults


def test_with_mongodb_dropped_or_stopped_every_number_is_the_same(
    own_engines, own_site, undisturbed, email
):
    member, admin = Visitor(own_site.url), signed_in(own_site, "admin")
    member.sign_up(email)
    lesson = Lesson(admin)
    seated, assignment = lesson.join(), Assignment(lesson)
    ok(admin.get("/admin/overview"))
    _, expected = undisturbed
    assert {each.id for each in Catalog.installed()} < expected.keys()

    with pymongo.MongoClient(own_site.config.mongo_url) as client:
        assert client.get_default_database().accounts.count_documents({"email": email}) == 1
        client.drop_database(client.get_default_database())
    for caller in (member, Visitor(own_site.url)):
        assert scenarios_that_differ(caller, expected) == [CHEAT]

    own_engines.kill("mongo")
    try:
        for caller in (member, Visitor(own_site.url)):
            assert scenarios_that_differ(caller, expected) == [CHEAT]
        ok(httpx.get(f"{own_site.url}/readyz"))
        seated.tool("drain", {"tank": "north"})
        assert ok(seated.post("exercises/empty_two/attempts"))["best"] == 4
        assert assignment.attempt(seated, cypher=FULL_TANKS)["score"] == 10
        assert assignment.seen_by(seated)["score"] == 10
        phone = Visitor(own_site.url)
        assert ok(phone.post("/seats/recover", {"code": seated.seat["code"]}))["score"] == 4
        asked = [
            partial(member.post, "/sessions", {"email": email, "password": PASSWORD}),
            partial(member.post, "/accounts", {"email": f"other-{email}"}),
            partial(lesson.knock, "Late"),
            *(partial(admin.get, path) for path in ("/account", lesson.path, "/admin/quotas")),
            partial(member.get, "/admin/overview"),
        ]
        with ThreadPoolExecutor(len(asked)) as threads:
            for response in threads.map(lambda ask: ask(), asked):
                assert refusal(response, 503)["code"] == "accounts_down"
        engines = ok(admin.get("/admin/overview"))["engines"]
        assert [each["name"] for each in engines if not each["up"]] == ["MongoDB"]
        ok(member.delete("/sessions/current"))
    finally:
        own_engines.start("mongo")

    newcomer = Visitor(own_site.url)
    wait_for(lambda: admin.get("/account").status_code == 403, "MongoDB")
    newcomer.sign_up(email)
    assert ok(newcomer.get("/sandboxes"))["results"] == []
    assert accounts.create(own_site.config, email) is None
