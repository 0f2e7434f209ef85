import json
import os
import signal
import socket
import subprocess
import sys

import httpx
import psutil
import pytest
import redis

from forkyard.core.catalog import Catalog
from forkyard.engines.ports import free_port
from forkyard.errors import SetupFailed
from support.stack import (
    MANAGE,
    TOY_ONLY,
    Site,
    as_variables,
    clean_environment,
    is_gone,
    manage,
    wait_for,
)

SMALL = {"pool_size": 0, "run_workers": 1, "what_if_workers": 1, **TOY_ONLY}
COMMAND = """
import json, os, psutil, redis
from forkyard.cli.runtime import running
with running(workers=False) as config:
    assert os.environ["FORKYARD_GRAPH_URL"] == config.graph_url
    print(json.dumps({
        "graph_url": config.graph_url,
        "namespace": config.namespace,
        "count": redis.Redis.from_url(config.graph_url).incr("commands"),
        "children": [child.pid for child in psutil.Process().children(recursive=True)],
    }))
"""


@pytest.fixture(scope="module")
def embedded():
    with Site(namespace="embedded", **SMALL) as running:
        yield running


def family(pid):
    return [child.pid for child in psutil.Process(pid).children(recursive=True)]


def is_ready(site):
    try:
        return httpx.get(f"{site.url}/readyz", trust_env=False).status_code == 200
    except httpx.TransportError:
        return False


def command(**settings):
    env = clean_environment() | as_variables(scenarios="toy", **settings) | TOY_ONLY["env"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", COMMAND], env=env, **pipes)


def result(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return json.loads(out)


def test_it_prints_its_address_once_it_is_ready(embedded):
    assert embedded.stdout() == f"Forkyard is ready at {embedded.url}\n"
    assert is_ready(embedded)


def test_it_offers_only_the_scenarios_that_the_operator_names(embedded):
    offered = httpx.get(f"{embedded.url}/api/v1/scenarios", trust_env=False).json()
    assert [each["id"] for each in offered] == ["toy"]
    with pytest.raises(SetupFailed, match=r"FORKYARD_SCENARIOS.*tranist.*transit"):
        Catalog.installed().only(["tranist"])


def test_everything_listens_on_loopback_with_no_secret_on_a_command_line(embedded):
    processes = [psutil.Process(pid) for pid in family(embedded.process.pid)]
    sockets = [s for p in processes for s in p.net_connections() if s.status == psutil.CONN_LISTEN]
    assert [s.laddr.ip for s in sockets] == ["127.0.0.1"] * 5
    secrets = json.loads((embedded.home / "secrets.json").read_text())
    del secrets["format"]
    shown = " ".join(word for p in processes for word in p.cmdline()) + embedded.logs(lines=10_000)
    assert [name for name, secret in secrets.items() if secret in shown] == []


def test_a_second_serve_on_the_same_home_is_refused(embedded):
    done = manage("serve", "--port", "0", home=embedded.home)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: Forkyard is already serving {embedded.home} at http")
    assert len(done.stderr.splitlines()) == 1
    assert is_ready(embedded)


def test_a_taken_port_is_refused_before_anything_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = manage("serve", "--port", str(port), home=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: Port {port} is taken")
    assert len(done.stderr.splitlines()) == 1


def test_a_command_borrows_the_engines_and_settings_of_a_running_serve(embedded):
    seen = result(command(home=embedded.home))
    assert seen["graph_url"] == embedded.config.graph_url
    assert (seen["namespace"], seen["children"]) == ("embedded", [])


def test_a_command_that_disagrees_with_the_running_serve_is_refused(embedded):
    _, err = command(home=embedded.home, namespace="other").communicate()
    assert "has another FORKYARD_NAMESPACE" in err


def test_two_commands_at_once_both_work_on_the_same_data_and_leave_nothing(tmp_path):
    both = [result(process) for process in [command(home=tmp_path), command(home=tmp_path)]]
    assert sorted(seen["count"] for seen in both) == [1, 2]
    assert all(seen["children"] and all(map(is_gone, seen["children"])) for seen in both)


# The engines go last, so that the run below needs workers that have reconnected.
@pytest.mark.parametrize("name", ["web", "runs", "what-ifs", "upkeep", "mongo", "graph", "redis"])
def test_a_killed_child_comes_back_and_its_own_children_go(embedded, name):
    old = embedded.pid(name)
    orphans = family(old)
    os.kill(old, signal.SIGKILL)
    wait_for(lambda: embedded.pids().get(name, old) != old, "a new process")
    wait_for(lambda: all(map(is_gone, orphans)), "its children to end")
    wait_for(lambda: is_ready(embedded), "the site")
    assert not is_gone(embedded.pid(name))
    if name in ["runs", "what-ifs", "upkeep"]:
        wait_for((embedded.home / f"run/{name}.ready").exists, "the worker to consume")


def test_after_those_restarts_a_run_still_finishes(embedded):
    done = manage("play", "toy", "--json", home=embedded.home, **TOY_ONLY)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["state"] == "finished"


def test_each_signal_leaves_nothing_behind_and_the_next_serve_has_the_data(tmp_path, request):
    # If the tests run under nohup, serve would inherit an ignored SIGHUP and rightly keep to it.
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, before))
    port = str(free_port())
    signals = [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP]
    for count, number in enumerate(signals, 1):
        with Site(home=tmp_path, args=["--port", port], **SMALL) as site:
            with redis.Redis.from_url(site.config.graph_url) as graph:
                assert graph.incr("starts") == count
            everyone = family(site.process.pid)
            site.process.send_signal(number)
            assert site.process.wait(30) == (-9 if number == signal.SIGKILL else 0)
            wait_for(lambda pids=everyone: all(map(is_gone, pids)), "all to end", seconds=10)


def test_a_signal_during_start_up_leaves_nothing_behind(tmp_path):
    env = clean_environment() | as_variables(home=tmp_path)
    with subprocess.Popen([*MANAGE, "serve", "--port", "0"], env=env) as serve:
        wait_for((tmp_path / "logs/upkeep.log").exists)
        everyone = family(serve.pid)
        serve.terminate()
    assert serve.returncode == 0
    wait_for(lambda: all(map(is_gone, everyone)), "all to end", seconds=10)


def test_with_outside_servers_it_starts_none_and_only_warns_of_a_silent_mongodb(engines):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"mongodb://127.0.0.1:{silent.getsockname()[1]}/forkyard"
        with Site(engines, namespace="outside", mongo_url=url, **SMALL) as site:
            assert set(site.pids()) == {"web", "runs", "what-ifs", "upkeep"}
            assert "Warning: MongoDB doesn't answer" in site.stderr()
            assert is_ready(site)


@pytest.mark.parametrize(
    ("setting", "mistake"),
    [
        ("graph_url", lambda config: config.redis_url),
        ("graph_url", lambda config: config.graph_url.replace("//:", "//:wrong")),
        ("redis_url", lambda config: config.redis_url.replace("//:", "//:wrong")),
        ("graph_url", lambda _: "not a URL"),
        ("redis_url", lambda _: "not a URL"),
    ],
    ids=["plain-redis", "graph-password", "redis-password", "graph-url", "redis-url"],
)
def test_a_wrong_outside_server_is_named_without_its_password(engines, tmp_path, setting, mistake):
    settings = {
        f"{n}_url": getattr(engines.config, f"{n}_url") for n in ["graph", "mongo", "redis"]
    }
    settings[setting] = mistake(engines.config)
    done = manage("serve", "--port", "0", home=tmp_path, namespace="mistaken", **settings)
    assert done.returncode == 1
    assert f"FORKYARD_{setting.upper()}" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    secrets = json.loads((engines.home / "secrets.json").read_text())
    assert secrets["graph"] not in done.stderr
    assert secrets["redis"] not in done.stderr
