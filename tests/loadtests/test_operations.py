"""Load tests as an admin runs them: through the API, the real worker and the socket."""

import csv
import io
import json

import pytest

from forkyard.errors import Conflict
from forkyard.loadtests import reports
from forkyard.loadtests.records import LoadPlan
from support import loads
from support.api import heard, ok, refusal
from support.loads import ROUTE, SMALL, leftovers
from support.stack import PLUGINS, manage, wait_for

PHASES = {
    "graph": ["flat out", "steady"],
    "http": ["baseline", "flat out", "steady"],
    "burst": ["baseline", "arrival", "flat out"],
    "noisy": ["baseline", "quiet", "onset", "noisy"],
}


def assert_sound(report):
    assert (report["state"], report["reason"], report["findings"]) == ("finished", None, [])
    assert report["passed"] is True
    assert [report[name] for name in ("errors", "leaks", "lost_writes")] == [0, 0, 0]
    for name in ("reads_per_s", "writes_per_s", "p95_ms", "baseline_per_s"):
        assert report[name] > 0, name
    assert report["writes_checked"] > report["plan"]["tenants"]


@pytest.mark.parametrize("profile", PHASES)
def test_each_profile_measures_checks_and_cleans_up(site, admin, profile):
    test_id = loads.start(admin, profile=profile, sockets=4 if profile == "http" else None)
    with admin.listen(f"/load-tests/{test_id}") as socket:
        news = heard(socket, lambda each: each.get("report", {}).get("ended_at"))
    report = loads.ended(admin, test_id)
    assert_sound(report)
    assert [phase["name"] for phase in report["phases"]] == PHASES[profile]
    streamed = [tick for each in news if "report" in each for tick in each["report"]["ticks"]]
    assert streamed == report["ticks"] != []
    assert (report["heavy_calls"] or 0) > 0 if profile == "noisy" else report["slowdown"] is None
    assert leftovers(site.config, test_id) == []


def test_transit_carries_the_load_over_http(admin):
    plan = {"scenario": "transit", "profile": "http", "tenants": 2, "sockets": 0, "rate": 20}
    assert_sound(loads.ended(admin, loads.start(admin, **plan)))


def test_the_command_reports_and_its_report_can_be_exported_and_compared(site, admin, tmp_path):
    options = "--scenario=transit --tenants=2 --readers=4 --writers=1 --seconds=1 --json"
    saved = tmp_path / "report.csv"
    done = manage(
        "loadtest",
        *options.split(),
        "--csv",
        saved,
        home=site.home,
        env={"PYTHONPATH": str(PLUGINS)},
    )
    assert done.returncode == 0, done.stderr
    assert_sound(report := json.loads(done.stdout))
    route = f"{ROUTE}/{report['id']}"
    assert ok(admin.get(route)) == ok(admin.get(f"{route}/report.json")) == report
    assert ok(admin.get(ROUTE))["results"][0]["id"] == report["id"]

    assert admin.get(f"{route}/report.csv").content == saved.read_bytes()
    *seconds, whole = csv.DictReader(io.StringIO(saved.read_text("utf-8-sig")))
    assert [float(row["reads_per_s"]) for row in seconds] == [
        tick["reads_per_s"] for tick in report["ticks"]
    ]
    assert (float(whole["p95_ms"]), whole["leaks"]) == (report["p95_ms"], "0")

    other = loads.ended(admin, loads.start(admin, rate=50))
    figures = {
        each["name"]: each for each in ok(admin.get(f"{route}/compare/{other['id']}"))["figures"]
    }
    expected = other["reads_per_s"] / report["reads_per_s"]
    assert figures["reads_per_s"]["ratio"] == pytest.approx(expected, abs=0.001)
    assert figures["leaks"] == {"name": "leaks", "first": 0, "second": 0, "ratio": None}


def test_one_runs_at_a_time_and_a_cancelled_one_leaves_nothing(site, admin):
    plan = SMALL | {"profile": "http", "seconds": 600, "sockets": 2}
    test_id = ok(admin.post(ROUTE, plan, key="once"))["id"]
    assert ok(admin.post(ROUTE, plan, key="once"))["id"] == test_id
    assert refusal(admin.post(ROUTE, SMALL), 409)["load_test_id"] == test_id
    wait_for(lambda: ok(admin.get(f"{ROUTE}/{test_id}"))["ticks"], "the load")
    assert leftovers(site.config, test_id) != []
    report = loads.cancelled(admin, test_id)
    assert (report["state"], report["passed"]) == ("cancelled", None)
    assert leftovers(site.config, test_id) == []


@pytest.mark.parametrize(
    ("plan", "named"),
    [
        ({"url": "http://example.org"}, "url"),
        ({"tenants": 1}, "tenants"),
        ({"seconds": 601}, "600"),
        ({"readers": 0, "writers": 0}, "at least one reader or writer"),
        ({"profile": "flood"}, "noisy"),
        ({"scenario": "ferry"}, "ferry"),
    ],
)
def test_a_wrong_plan_is_refused_by_name(admin, plan, named):
    assert named in refusal(admin.post(ROUTE, plan), 400)["detail"]


def test_one_runs_at_a_time_however_long_the_history(toy):
    plan = LoadPlan().filled("toy")
    for _ in range(toy.store.config.load_tests_kept):
        active = reports.create(toy.store, plan, None)
        with pytest.raises(Conflict, match="is running"):
            reports.create(toy.store, plan, None)
        reports.end(toy.store, active, "cancelled", None)
