"""`dataset fetch`, with a local server in Overpass's place."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from forkyard.cli.dataset import fetch
from forkyard.errors import BadInput, Refusal
from forkyard.kit import downloads
from scenarios.rescue.importer.importer import IMPORTER
from support.api import ok
from support.districts import elements, grid, houses, overpass, with_geometry
from support.stack import manage

TOWN = with_geometry(elements(houses() + grid()))


class Overpass(BaseHTTPRequestHandler):
    """Its server's `troubles` are what it answers first, in turn: a status, or a body."""

    def do_GET(self):
        url = urlsplit(self.path)
        self.server.queries += parse_qs(url.query)["data"]
        trouble = self.server.troubles.pop(0) if self.server.troubles else 200
        if url.path != "/api/interpreter":
            trouble = 404
        if "Forkyard" not in self.headers["User-Agent"]:
            trouble = 406
        content = (trouble if isinstance(trouble, str) else overpass(TOWN)).encode()
        self.send_response(trouble if isinstance(trouble, int) else 200)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Overpass) as server:
        server.troubles, server.queries = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(
        downloads, "time", SimpleNamespace(sleep=taken.append, monotonic=time.monotonic)
    )
    return taken


@pytest.fixture
def fetch_box(server, tmp_path):
    return lambda box: IMPORTER.area_sources["osm"](box, tmp_path, server.url, lambda *_: None)


def test_a_box_is_fetched_and_imported_and_the_site_offers_it(site, server, visitor, admin):
    options = "--bbox", "-10.01,44.99,-9.99,45.01", "--mirror", server.url, "--json"
    done = manage("dataset", "fetch", "osm", *options, home=site.home)
    assert done.returncode == 0, done.stderr
    said = json.loads(done.stdout)
    assert (said["name"], said["buildings"], said["streets"]) == ("osm", 64, 10)
    assert said["title"] == "The district at 45.000° N, 10.000° W"
    assert "OpenStreetMap contributors" in said["credit"]
    assert "Downloading the map" in done.stderr
    ok(visitor.get("/scenarios/rescue/datasets/osm/picture"))
    assert admin.delete("/scenarios/rescue/datasets/osm").status_code == 204


def test_the_preset_waits_for_a_busy_server_and_says_so(server, pauses, tmp_path):
    server.troubles, told = [429, 504], []
    fetched = IMPORTER.sources["lajpat-nagar"](
        tmp_path, f"{server.url}/api/interpreter", lambda stage, _: told.append(stage)
    )
    assert pauses == [30, 30]
    assert sum("trying again in 30 s" in stage for stage in told) == 2
    assert (fetched.name, fetched.options["title"]) == ("lajpat-nagar", "Lajpat Nagar, New Delhi")
    assert fetched.files["buildings"].read_text() == overpass(TOWN)
    assert "way[building](28.5610000,77.2330000,28.5770000,77.2510000);" in server.queries[-1]


@pytest.mark.parametrize("box", ["-1,2,-.99,2.01", " [-1, 2, -0.99, 2.01]", "\u22121 2 -0.99 2.01"])
def test_a_box_may_be_typed_in_several_ways(server, fetch_box, box):
    fetch_box(box)
    assert server.queries[0].count("(2.0000000,-1.0000000,2.0100000,-0.9900000);") == 3


@pytest.mark.parametrize(
    ("box", "cause"),
    [
        ("1,2,3", "takes four numbers"),
        ("1,2,1.01,2.01);out;", "takes four numbers"),
        ("1,2,nan,2.01", "west less than east"),
        ("1,2.01,1.01,2", "south less than north"),
        ("27.70,85.30,27.71,85.32", "longitude first"),
        ("0,0,0.05,0.05", "5.6 by 5.6 km. The limit is 25 km²"),
        ("0,0,0.3,0.001", "33.4 by 0.1 km"),
    ],
)
def test_a_bad_box_is_refused_before_anything_is_asked(server, fetch_box, box, cause):
    with pytest.raises(BadInput, match=cause):
        fetch_box(box)
    assert server.queries == []


@pytest.mark.parametrize(
    ("troubles", "cause"),
    [
        ([400], "400 Bad Request"),
        ([504] * 5, "504 Gateway Timeout"),
        (["<html>Down for maintenance</html>"], "did not answer with a map"),
        ([overpass(TOWN)[:-5]], "did not answer with a map"),
        ([overpass(TOWN[:9], remark="runtime error: Query timed out")], "incomplete.*timed out"),
        ([overpass(TOWN[-3:])], "no building in that area"),
    ],
)
def test_a_download_that_fails_says_why(server, fetch_box, troubles, cause):
    server.troubles = [*troubles, 200]
    with pytest.raises(Refusal, match=cause):
        fetch_box("10,45,10.01,45.01")
    assert server.troubles == [200]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["osm"], "osm needs an area: --bbox"),
        (["lajpat-nagar", "--bbox", "1,2,3,4"], "has its own area. --bbox goes with: osm"),
        (["osm", "--bbox", "1,2,1.01,2.01", "--name", "kotka"], "is a bundled dataset"),
        (["delhi"], "Choose from: .*lajpat-nagar.*osm"),
    ],
)
def test_a_source_and_its_options_must_fit(server, arguments, cause):
    with pytest.raises(Refusal, match=cause):
        fetch.main([*arguments, "--mirror", server.url], standalone_mode=False)
    assert server.queries == []
