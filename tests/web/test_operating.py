"""Metrics, logs, the low-priority process and `doctor`."""

import json
import socket

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from forkyard.web.common.request_scheduler import ALLOWANCE_SECONDS, CpuUsage
from support.api import ok, refusal
from support.model_server import with_context
from support.stack import PLUGINS, manage, wait_for


def scrape(site, token=None):
    headers = {"Authorization": f"Bearer {token or site.config.metrics_token}"}
    return httpx.get(f"{site.url}/metrics", headers=headers)


def metric(site, name, **labels):
    families = text_string_to_metric_families(scrape(site).text)
    samples = [each for family in families for each in family.samples if each.name == name]
    return sum(each.value for each in samples if labels.items() <= each.labels.items())


def logged(site, name, request_id):
    lines = (site.home / f"logs/{name}.log").read_text().splitlines()
    return [json.loads(line) for line in lines if request_id in line]


def test_metrics_need_their_own_token(site, admin):
    refusal(httpx.get(f"{site.url}/metrics"), 401)
    refusal(scrape(site, admin.token), 401)


def test_metrics_count_what_the_web_and_the_workers_did(site, visitor):
    route = {"route": "api/v1/sandboxes/<id>/tools/<tool>"}
    counted = {
        1: lambda: metric(site, "forkyard_requests_total", status="404", **route),
        3: lambda: metric(site, "forkyard_request_seconds_bucket", le="+Inf", **route),
    }
    before = {more: count() for more, count in counted.items()}
    runs = metric(site, "forkyard_runs_ended_total", state="finished")
    box = visitor.open()
    box.tool("levels"), box.tool("levels"), box.post("tools/none"), box.run()
    wait_for(lambda: all(count() == before[more] + more for more, count in counted.items()))
    wait_for(lambda: metric(site, "forkyard_runs_ended_total", state="finished") > runs)
    assert metric(site, "forkyard_engine_up") == 3
    assert metric(site, "forkyard_workers", queue="what_ifs") == 1
    assert metric(site, "forkyard_sandboxes", state="awake") >= 1
    assert box.id not in scrape(site).text


def test_a_requests_id_follows_it_into_the_run_and_its_what_ifs(site, visitor, box):
    started = box.post("runs", headers={"X-Request-ID": (mine := f"trace-{box.id}")})
    assert started.headers["X-Request-ID"] == mine
    run = visitor.ended(ok(started)["id"])
    (request,) = logged(site, "web", mine)
    assert (request["route"], request["status"]) == ("api/v1/sandboxes/<id>/runs", 202)
    wait_for(lambda: len(logged(site, "runs", mine)) == 2, "the run's last line")
    lines = logged(site, "runs", mine) + logged(site, "what-ifs", mine)
    assert [(line["message"], line["run"]) for line in lines] == [
        (message, run["id"]) for message in ("Run started", "Run ended", *["What-if started"] * 2)
    ]


@pytest.mark.parametrize("offered", ["", 'a "quoted" request', "x" * 200])
def test_an_odd_request_id_is_replaced(visitor, offered):
    given = visitor.get("/me", headers={"X-Request-ID": offered}).headers["X-Request-ID"]
    assert (len(given), given.isalnum()) == (16, True)


def test_no_token_is_logged(site, visitor, box):
    link = ok(visitor.post(f"/runs/{box.run()['id']}/shares"))
    ok(visitor.get(f"/shares/{link['token']}"))
    log = (site.home / "logs/web.log").read_text()
    assert "api/v1/shares/<token>" in log
    assert link["token"] not in log
    assert visitor.token not in log


def test_only_a_caller_who_takes_more_than_a_share_is_in_debt():
    debts = CpuUsage()
    debts.charge("light", ALLOWANCE_SECONDS / 2)
    debts.charge("heavy", ALLOWANCE_SECONDS * 100)
    assert [debts.over_allowance(each) for each in ("light", "heavy", "new")] == [
        False,
        True,
        False,
    ]


def test_a_demanding_caller_gets_the_same_answers_from_the_low_priority_process(
    site, box, outsider
):
    web, expected = psutil.Process(site.pid("web")), box.tool("levels")["data"]

    def process_of(sandbox, seconds):
        return psutil.Process(sandbox.tool("churn", {"seconds": seconds})["data"]["process"])

    # One call is over the allowance. On a busy machine, shorter ones are forgiven as they come.
    child = wait_for(lambda: (used := process_of(box, 1.3)).ppid() != web.pid and used)
    assert (child.parent().ppid(), child.nice()) == (web.pid, min(web.nice() + 10, 19))
    assert box.tool("levels")["data"] == expected
    assert process_of(outsider.open(), 0.001).ppid() == web.pid

    child.kill()
    wait_for(lambda: box.post("tools/levels").is_success, "another process")


def test_doctor_finds_a_sound_site_sound(site, model):
    model.will(with_context(10**6))
    done = manage("doctor", "--json", home=site.home, env={"PYTHONPATH": str(PLUGINS)})
    assert done.returncode == 0, done.stdout
    checks = json.loads(done.stdout)["checks"]
    assert {each["name"] for each in checks} >= {"FalkorDB", "MongoDB", "Redis", "Workers", "Web"}
    assert [each["state"] for each in checks if each["name"] == "Forks"] == ["ok"]
    assert sum(each["name"] == "Workers" and each["state"] == "ok" for each in checks) == 4


def test_doctor_names_each_thing_that_is_wrong(engines):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nowhere = f"redis://127.0.0.1:{unused.getsockname()[1]}"
        wrong = {"FORKYARD_GRAPH_URL": nowhere, "FORKYARD_FORKS_URL": nowhere}
        env = engines.env | wrong | {"FORKYARD_NAMESPACE": "unstaffed"}
        del env["FORKYARD_HOME"]
        done = manage("doctor", "--json", env=env)
    report = json.loads(done.stdout)
    failed = {
        each["name"]: each["detail"] for each in report["checks"] if each["state"] == "failed"
    }
    assert (done.returncode, report["ok"]) == (1, False)
    assert set(failed) == {"FalkorDB", "Sandboxes", "Workers"}
    assert "refused" in failed["FalkorDB"]
    for name in ("Web", "Forks"):
        assert [each["state"] for each in report["checks"] if each["name"] == name] == ["warning"]
