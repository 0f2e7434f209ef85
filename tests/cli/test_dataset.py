"""`dataset`, with a local server in the MTA's place."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from forkyard.kit import downloads
from scenarios.transit.importer import mta
from support.api import ok
from support.feeds import saved, town, zipped
from support.stack import manage

PAGE = 2
TABLES = {
    mta.STATIONS: ["gtfs_stop_id,complex_id,ada", "a,1,1", "b,2,0", "c,3,1", "d,4,0", "e,5,0"],
    mta.COMPLEXES: ["complex_id,gtfs_stop_ids", "1,a"],
    mta.PAIRS: [
        "day_of_week,hour_of_day,origin_station_complex_id,destination_station_complex_id,"
        "estimated_average_ridership",
        *(f"Wednesday,8,{row}" for row in ("1,2,10.4", "1,3,20.6", "4,1,5", "5,1,1.9", "5,4,64")),
    ],
}


class Portal(BaseHTTPRequestHandler):
    """Gives short pages. Its server's `troubles` are what it does first, in turn."""

    def do_GET(self):
        url = urlsplit(self.path)
        content = zipped(town())
        if url.path.startswith("/resource/"):
            header, *rows = TABLES[url.path.removeprefix("/resource/").removesuffix(".csv")]
            query = parse_qs(url.query)
            offset = int(query["$offset"][0])
            content = "\n".join([header, *rows[offset : offset + PAGE]]).encode()
            if query.get("$select") == ["count(*)"] and self.server.counts:
                content = f'"count"\n"{len(rows)}"\n'.encode()
        trouble = self.server.troubles.pop(0) if self.server.troubles else 200
        if trouble in (202, 204, "nothing"):
            content = b""
        if trouble == "a web page":
            content = b"<html>Down for maintenance</html>"
        self.send_response(trouble if isinstance(trouble, int) else 200)
        self.send_header("Retry-After", "0")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: -5 if trouble == "cut short" else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def portal():
    with HTTPServer(("127.0.0.1", 0), Portal) as server:
        server.troubles, server.url = [], f"http://127.0.0.1:{server.server_port}"
        server.counts = True
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_fetch_pages_retries_and_imports_and_the_site_offers_it(site, portal, visitor):
    portal.troubles = [503, 200, 429, 200, "cut short"]
    done = manage("dataset", "fetch", "nyc", "--mirror", portal.url, "--json", home=site.home)
    assert done.returncode == 0, done.stderr
    said = json.loads(done.stdout)
    assert (said["name"], said["demand"], said["riders"]) == ("nyc-measured", "measured", 100)
    assert said["step_free_stations"] == 2
    assert done.stderr.count("trying again") == 3
    assert "Downloading pairs, page 3" in done.stderr
    picture = ok(visitor.get("/scenarios/transit/datasets/nyc-measured/picture"))
    assert picture["data"]["riders"] == 100

    assert manage("dataset", "remove", "transit", "nyc-measured", home=site.home).returncode == 0
    assert visitor.get("/scenarios/transit/datasets/nyc-measured/picture").status_code == 404


@pytest.mark.parametrize(
    ("troubles", "cause"),
    [
        ([404], "404 Not Found"),
        ([500] * 5, "500"),
        ([200, "a web page"], "not answer with the table"),
        ([200, 200, 204], "204 No Content"),
        ([200, 200, "nothing", 200], "has 5 rows, but sent 2"),
    ],
)
def test_a_download_that_keeps_failing_says_why(portal, tmp_path, troubles, cause):
    portal.troubles = [*troubles, 200]
    with pytest.raises(downloads.DownloadFailed, match=cause):
        mta.fetch(tmp_path, portal.url, lambda *_: None)
    assert portal.troubles == [200]


def test_a_page_that_is_being_prepared_is_asked_for_until_it_comes(portal, tmp_path):
    portal.troubles = [200, 200, *[202] * (downloads.TRIES + 1)]
    files = mta.fetch(tmp_path, portal.url, lambda *_: None).files
    assert files["stations"].read_text().splitlines() == TABLES[mta.STATIONS]


def test_a_page_that_is_never_ready_is_given_up_on(portal, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_PREPARING_SECONDS", 0)
    portal.troubles = [200, 202]
    with pytest.raises(downloads.DownloadFailed, match="still preparing"):
        mta.fetch(tmp_path, portal.url, lambda *_: None)


def test_only_a_mirror_need_not_count_its_rows(portal, tmp_path, monkeypatch):
    portal.counts = False
    files = mta.fetch(tmp_path, portal.url, lambda *_: None).files
    assert files["demand"].read_text().splitlines() == TABLES[mta.PAIRS]
    for host in ("FEEDS", "PORTAL"):
        monkeypatch.setattr(mta, host, portal.url)
    with pytest.raises(downloads.DownloadFailed, match="how many rows"):
        mta.fetch(tmp_path, None, lambda *_: None)


def test_import_gives_its_figures_or_the_place_of_a_fault(site, tmp_path):
    def command(feed, *options):
        gtfs = str(saved(tmp_path, gtfs=feed)["gtfs"])
        done = manage(
            "dataset",
            "import",
            "transit",
            "town",
            "--gtfs",
            gtfs,
            *options,
            "--json",
            home=site.home,
        )
        return done.returncode, json.loads(done.stdout)

    broken = town() | {"routes.txt": ["route_id,route_type", "X,fast"]}
    status, said = command(broken)
    assert (status, said["file"], said["row"], said["column"]) == (1, "routes.txt", 2, "route_type")

    status, said = command(town(), "--date", "20240306", "--modes", "1,bus", "--riders", "500")
    assert [said[name] for name in ("stations", "routes", "segments", "riders")] == [4, 1, 6, 500]
    assert (status, said["date"], said["public"]) == (0, "2024-03-06", True)
    assert manage("dataset", "remove", "transit", "town", home=site.home).returncode == 0
