"""Bad input gets a clear 4xx or stays text, and changes nothing. Walks whatever is installed."""

import json

import pytest

from support.api import ok, refusal
from support.assignments import ids_around
from support.people import Lesson, signed_in
from support.routes import api_routes, play_all

AS_JSON = {"Content-Type": "application/json"}
CYPHER = "x'}) MATCH (n) DETACH DELETE n //\" \\"
HTML = "<img src=x onerror=alert(1)>"

BAD_BODIES = {
    "unfinished": (b'{"scenario": ', "not valid JSON"),
    "not UTF-8": (b'{"a": "\xff\xfe\xfd"}', "not valid JSON"),
    "NaN": (b'{"a": NaN}', "NaN"),
    "overflowing": (b'{"a": 1e999}', "infinity"),
    "a huge integer": (b'{"a": ' + b"9" * 30 + b"}", "64 bits"),
    "an endless integer": (b'{"a": ' + b"9" * 9000 + b"}", "not valid JSON"),
    "NUL": (b'{"a": "x\\u0000"}', "NUL"),
    "half a surrogate pair": (b'{"a": "\\ud800"}', "broken Unicode"),
    "half a pair as a name": (b'{"\\ud800": 1}', "broken Unicode"),
    "deep": (b'{"a": ' + b"[" * 50 + b"]" * 50 + b"}", "nested"),
    "bottomless": (b"[" * 100_000, "nested"),
    "a list": (b"[1]", "JSON object"),
    "a misspelt field": (b'{"senario": 1}', "senario"),
}


@pytest.fixture(scope="module")
def played(site):
    """Every scenario, played by someone who may use every route. It must end as it began."""
    admin = signed_in(site, "admin")
    worlds, lesson = play_all(admin), Lesson(admin)
    coursework = ids_around(lesson, box := lesson.join(visitor=admin))
    for each in worlds:
        each.ids |= {"classroom": lesson.id, "seat": box.seat["id"]} | coursework
    before = [(each.box.get()["revision"], each.box.listed("decisions")) for each in worlds]
    yield worlds
    after = [(each.box.get()["revision"], each.box.listed("decisions")) for each in worlds]
    assert after == before
    assert lesson.get("orders")["results"] == []
    assert len(ok(worlds[0].visitor.get("/sandboxes"))["results"]) == len(worlds) + 1


def writes(played):
    """Each route that takes JSON, and each tool."""
    files = (
        "/sandboxes/import",
        "/classes/{id}/roster",
        "/classes/{id}/course",
        "/imports",
        "/import-previews",
    )
    routes = [
        (method, route)
        for method, route in api_routes(played[0].visitor)
        if method in ("POST", "PUT", "PATCH") and route not in files
    ]
    tools = [route for route in routes if "{tool}" in route[1]]
    for each in played:
        yield from each.requests(routes if each is played[0] else tools)


@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_bad_body_is_refused_with_its_cause_on_every_route(played, name):
    body, cause = BAD_BODIES[name]
    for method, path, _ in writes(played):
        response = played[0].visitor.request(method, path, content=body, headers=AS_JSON)
        assert cause in refusal(response, 400)["detail"], path


def test_a_huge_body_is_refused_however_it_is_sent(box):
    body = json.dumps({"tank": "north", "litres": 1, "note": "x" * 5_000_000}).encode()
    for content in (body, iter([body[:100], body[100:]])):
        response = box.post("tools/pour", content=content, headers=AS_JSON)
        assert "262,144 bytes" in refusal(response, 413)["detail"]
    assert box.get()["revision"] == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_body_saved_by_another_editor_or_sent_in_chunks_reads_the_same(box, encoding):
    body = '{"tank": "north",\r\n"litres": 1, "note": "é"}\r\n'.encode(encoding)
    ok(box.post("tools/pour", content=iter([body]), headers=AS_JSON))
    assert box.tool("levels")["data"]["notes"] == ["é"]


def test_a_form_is_told_that_it_is_not_json(box):
    assert "x-www-form" in refusal(box.post("tools/pour", data={"tank": "north"}), 415)["detail"]


def test_an_argument_of_the_wrong_type_is_refused_by_name(played):
    for each in played:
        for tool, arguments in each.tools.items():
            for name, value in arguments.items():
                for wrong in ({"a": 1}, [[]], "1" if isinstance(value, int) else 1.5):
                    response = each.box.post(f"tools/{tool}", arguments | {name: wrong})
                    assert name in refusal(response, 400)["detail"], (tool, name, wrong)


@pytest.mark.parametrize("text", [CYPHER, HTML, "x" * 5000])
def test_hostile_text_in_place_of_a_name_matches_nothing(played, text):
    for each in played:
        tool = each.run["steps"][0]["tool"]
        for name, value in each.tools[tool].items():
            hostile = [text] if isinstance(value, list) else text
            response = each.box.post(f"tools/{tool}", each.tools[tool] | {name: hostile})
            assert response.status_code == 400 or ok(response)["shape"] == "unknown_name"


@pytest.mark.parametrize("text", [CYPHER, HTML])
def test_hostile_text_that_is_kept_stays_text(box, text):
    box.tool("pour", {"tank": "north", "litres": 0, "note": text})
    assert box.tool("levels")["data"] == {
        "litres": {"east": 30, "north": 10, "south": 20},
        "notes": [text],
        "total": 60,
    }
    decision_id = box.run()["result"]["decision_id"]
    response = box.post(f"decisions/{decision_id}/reject", {"reason": text})
    assert ok(response)["reason"] == text
    assert response.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("odd", ["none", "%00", "%ff", "a%27%7D)%20DELETE%20n", "9" * 3000])
def test_an_unknown_id_is_a_404_wherever_it_stands(played, odd):
    each = played[0]
    routes = [route for route in api_routes(each.visitor) if "{" in route[1]]
    names = "sandbox run scenario token classroom seat account block session api_token"
    for request in each.requests(routes, **dict.fromkeys(names.split(), odd)):
        refusal(each.visitor.request(*request), 404)
    for route in (f"tools/{odd}", f"decisions/{odd}/approve", f"decisions/{odd}/reject"):
        refusal(each.box.post(route), 404)
    refusal(each.box.post(f"exercises/{odd}/attempts"), 404)
    for request in each.requests([route for route in routes if "{seat}" in route[1]], seat=odd):
        refusal(each.visitor.request(*request), 404)


@pytest.mark.parametrize("text", [CYPHER, HTML, ".*", "(", "$ne", "\\"])
def test_hostile_text_in_a_search_matches_nothing(played, text):
    for listed in ("accounts", "sandboxes"):
        assert ok(played[0].visitor.get(f"/admin/{listed}", params={"q": text}))["results"] == []
    assert "NUL" in refusal(played[0].visitor.get("/admin/audit?q=%00"), 400)["detail"]


@pytest.mark.parametrize(
    ("body", "choices"),
    [({"scenario": "tram"}, "toy"), ({"scenario": "toy", "dataset": "pools"}, "tanks")],
)
def test_an_unknown_scenario_or_dataset_is_told_the_choices(visitor, body, choices):
    assert choices in refusal(visitor.post("/sandboxes", body), 400)["detail"]


@pytest.mark.parametrize(
    "body", [{"procedure": "none"}, {"mode": "psychic"}, {"arguments": {"tank": 1}}]
)
def test_a_bad_run_is_refused_before_it_is_queued(box, body):
    refusal(box.post("runs", body), 400)
    assert box.listed("runs") == []


@pytest.mark.parametrize("query", ["limit=0", "limit=201", "offset=-1", "offset=x", "limit=%C2%B2"])
def test_a_bad_page_is_told_the_range(visitor, query):
    assert "whole number" in refusal(visitor.get(f"/sandboxes?{query}"), 400)["detail"]
