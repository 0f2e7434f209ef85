import re

import httpx
import jsonschema
import pytest

from support.api import ok, refusal
from support.routes import Played, api_routes


def test_the_probes_answer_at_the_root(site):
    assert ok(httpx.get(f"{site.url}/healthz")) == {"status": "ok"}
    assert ok(httpx.get(f"{site.url}/readyz")) == {"status": "ok", "has_room": True}


def test_the_api_docs_load_nothing_from_elsewhere(site):
    page = httpx.get(f"{site.url}/api/v1/docs")
    links = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(links) >= 3
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    for link in links:
        assert link.startswith("/")
        assert httpx.get(site.url + link).status_code == 200


def test_real_responses_match_the_schema(visitor):
    schema = ok(visitor.get("/schema"))
    (toy,) = (each for each in ok(visitor.get("/scenarios")) if each["id"] == "toy")
    played = Played(visitor, toy)
    played.box.approve(played.run["result"]["decision_id"])
    reads = [route for route in api_routes(visitor) if route[0] == "GET"]
    assert len(reads) >= 16
    for (_, route), request in zip(reads, played.requests(reads), strict=True):
        response = visitor.request(*request)
        described = schema["paths"][f"/api/v1{route}"]["get"]["responses"]
        content = described.get(str(response.status_code), described["default"])["content"]
        expected = content[response.headers["Content-Type"]]["schema"]
        if expected.get("format") != "binary":
            jsonschema.validate(response.json(), expected | {"components": schema["components"]})


def test_the_catalogue_gives_json_schemas_that_the_presets_satisfy(visitor):
    for scenario in ok(visitor.anonymous("GET", "/scenarios")):
        assert scenario["datasets"]
        for tool in scenario["tools"]:
            jsonschema.Draft202012Validator.check_schema(tool["input_schema"])
        for procedure in scenario["procedures"]:
            for preset in procedure["presets"]:
                jsonschema.validate(preset["arguments"], procedure["input_schema"])


@pytest.mark.parametrize(
    "path",
    [
        "/api/v1/sandboxes/",
        "/api/v2/scenarios",
        "/assets/none.js",
        "/assets/%00",
        "/assets/%2e%2e/%2e%2e/urls.py",
        "/static/%2e%2e/__init__.py",
    ],
)
def test_an_unknown_path_gets_a_problem_document(site, path):
    assert refusal(httpx.get(site.url + path), 404)["code"] == "not_found"


def test_an_unknown_host_name_is_told_which_setting_allows_it(site):
    response = httpx.get(f"{site.url}/healthz", headers={"Host": "other.example"})
    assert "FORKYARD_ALLOWED_HOSTS" in refusal(response, 400)["detail"]
