"""The wheel and an install from git serve every scenario, and a new one needs no change to them."""

import json
import os
import re
import signal
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from forkyard.core.catalog import Catalog
from support.api import Visitor, ok, refusal
from support.installing import Environment, succeed
from support.mcp import connected
from support.routes import Played, api_routes
from support.stack import ROOT, Site

pytestmark = pytest.mark.timeout(900)
BUILT_IN = [each.id for each in Catalog.installed()]


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    succeed(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        "-w",
        folder,
        ROOT,
    )
    (wheel,) = folder.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.partition("/")[0].partition("-")[0] for name in names} == {
        "forkyard",
        "scenarios",
        "tenants",
        "workers",
    }
    assert sum(name.endswith(("/LICENSE", "/NOTICE")) for name in names) == 2
    environment = Environment.empty(folder / "env")
    environment.install(wheel)
    return environment


def served(environment):
    """With nothing on PATH, so with no Node."""
    env = {"PATH": str(environment.folder / "bin")}
    return Site(command=[environment.command], cwd=environment.folder, env=env, pool_size=0)


def play_each(device, site, scenarios):
    """Each headline run, from its room to its decision."""
    visitor = device.become(Visitor(site.url))
    for scenario in scenarios:
        box = visitor.open(scenario)
        run_id = box.start()
        device.page.goto(box.path)
        run = visitor.ended(run_id)
        assert run["state"] == "finished", run["reason"]
        device.sees(run["steps"][0]["title"])
        expect(device.button(re.compile("^(Approve|Reassign)")).first).to_be_enabled()
    # The room may still be reading, and the site is about to stop.
    device.context.close()


def test_an_install_from_git_runs_every_scenario(from_wheel, new_device, tmp_path):
    environment = from_wheel.without_forkyard(tmp_path / "env")
    environment.install(f"git+{ROOT.as_uri()}")
    with served(environment) as site:
        play_each(new_device(url=site.url), site, BUILT_IN)


def test_the_wheel_runs_every_scenario_and_a_new_one_beside_them(from_wheel, new_device, tmp_path):
    from_wheel.forkyard("scenario", "new", "depots", "--into", tmp_path / "depots")
    from_wheel.install(tmp_path / "depots")
    findings = json.loads(from_wheel.forkyard("scenario", "check", "depots", "--json"))["findings"]
    assert {each["outcome"] for each in findings} == {"passed", "missing"}

    with served(from_wheel) as site:
        play_each(new_device(url=site.url), site, [*BUILT_IN, "depots"])

        visitor = Visitor(site.url)
        (described,) = (each for each in ok(visitor.get("/scenarios")) if each["id"] == "depots")
        played = Played(visitor, described)
        box, result = played.box, played.run["result"]
        assert (result["short_before"], result["short_after"]) == (65, 5)
        assert [step["kind"] for step in played.run["steps"]].count("what_if") == 2
        box.approve(result["decision_id"])
        assert [each["statement"] for each in box.listed("events")] == [
            "depots.close",
            "depots.take_over",
        ]
        assert ok(box.post("exercises/do_without/attempts"))["score"] == 4
        with connected(site, ok(box.post("agents"))["token"], "depots") as agent:
            assert agent.call("supply")["data"]["short"] == 5

        routes = [
            route for route in api_routes(visitor) if route[1].startswith(("/sandboxes", "/runs"))
        ]
        # Held still, `serve` can't start the graph again.
        site.process.send_signal(signal.SIGSTOP)
        try:
            os.kill(site.pid("graph"), signal.SIGKILL)
            for request in played.requests(routes):
                assert refusal(visitor.request(*request), 503)["code"] == "graph_down", request
        finally:
            site.process.send_signal(signal.SIGCONT)
