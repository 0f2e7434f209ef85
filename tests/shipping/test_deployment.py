"""compose.yaml's own commands and settings, on servers started apart, behind a real nginx."""

import asyncio
import json
import os
import re
import shlex
import signal
import ssl
import subprocess
from contextlib import ExitStack, contextmanager

import httpx
import psutil
import pytest
import yaml
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from forkyard.engines import install
from forkyard.engines.ports import free_port
from forkyard.engines.redis_server import answers_ping
from forkyard.graph.server import GraphServer
from forkyard.graph.statement import Statement
from forkyard.settings.config import Config, load_config
from forkyard.upkeep import graph_snapshot
from support import loads
from support.api import ENDED, PASSWORD
from support.installing import succeed
from support.stack import MANAGE, ROOT, TOY_ONLY, Engines, clean_environment, manage, wait_for

SECRETS = dict.fromkeys(["GRAPH_PASSWORD", "REDIS_PASSWORD", "MONGO_PASSWORD"], "example")
VALUES = SECRETS | {"FORKYARD_SECRET_KEY": "0123456789abcdef" * 4, "SITE_HOST": "localhost"}
VALUES |= {"TLS_FOLDER": "tls", "GRAPH_MEMORY": "1gb"}


@pytest.fixture(scope="module")
def services():
    text = (ROOT / "compose.yaml").read_text()
    asked = set(re.findall(r"\$\{(\w+)", text))
    assert asked == set(re.findall(r"^(\w+)=", (ROOT / "deploy/example.env").read_text(), re.M))
    return yaml.safe_load(re.sub(r"\$\{(\w+)[^}]*\}", lambda m: VALUES[m[1]], text))["services"]


@contextmanager
def process(command, log, **options):
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out, **options) as it:
        try:
            yield it
        except BaseException as error:
            error.add_note(f"--- {log.name}\n{log.read_text()[-1500:]}")
            raise
        finally:
            it.terminate()
            it.wait(30)


def graph_command(settings, folder, port):
    """As the official image's."""
    config = load_config()
    command = [install.redis_server(config, print), *shlex.split(settings["REDIS_ARGS"])]
    command += ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--locale-collate", "C"]
    command += ["--loadmodule", install.falkordb_module(config, print)]
    return [*map(str, command), *settings["FALKORDB_ARGS"].split()]


def start_graph(stack, settings, folder):
    command = graph_command(settings, folder, port := free_port())
    server = stack.enter_context(process(command, folder / "graph.log"))
    url = f"redis://:example@127.0.0.1:{port}/0"
    wait_for(lambda: answers_ping(url), "FalkorDB")
    return server, url


def start_nginx(stack, folder, ports):
    programs = install.conda_packages(load_config(), "nginx", ("nginx", "openssl"), print)
    succeed(
        *[programs / "bin/openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"],
        *["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"],
        *["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"],
    )
    site = (ROOT / "deploy/nginx.conf").read_text().replace("/etc/tls", str(folder))
    site = site.replace("web:8000", f"127.0.0.1:{ports['web']}")
    site = re.sub(r"listen (\d+)", lambda m: f"listen 127.0.0.1:{ports[m[1]]}", site)
    scratch = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr; events {{}}"
    main += " user root root;" * (os.geteuid() == 0)
    (folder / "nginx.conf").write_text(f"{main} http {{ {scratch} {site} }}")
    command = [next(programs.glob("*bin/nginx")), "-e", "stderr", "-c", folder / "nginx.conf"]
    succeed(*command, "-t")
    stack.enter_context(process(command, folder / "nginx.log"))
    return ssl.create_default_context(cafile=folder / "fullchain.pem")


def test_the_parts_serve_a_visitor_and_an_agent_over_tls(services, tmp_path):
    ports = {name: free_port() for name in ("web", "80", "443")}
    url = f"https://localhost:{ports['443']}"
    with ExitStack() as stack:
        others = stack.enter_context(Engines(only=("mongo", "redis"))).config
        graph, graph_url = start_graph(stack, services["graph"]["environment"], tmp_path)
        env = clean_environment() | TOY_ONLY["env"] | services["web"]["environment"]
        env |= {"FORKYARD_GRAPH_URL": graph_url, "FORKYARD_REDIS_URL": others.redis_url}
        env |= {"FORKYARD_MONGO_URL": others.mongo_url, "FORKYARD_PUBLIC_URL": url}
        env |= {"FORKYARD_HOME": str(tmp_path / "home"), "FORKYARD_SCENARIOS": "toy"}
        env |= {
            "FORKYARD_SITE_URL": f"http://127.0.0.1:{ports['web']}",
            "FORKYARD_RUN_WORKERS": "1",
        }

        prepared = subprocess.run(
            [*MANAGE, *services["prepare"]["command"]],
            env=env,
            capture_output=True,
            text=True,
            check=True,
        )
        assert f"{url}/setup#" in prepared.stderr
        assert "Warning" not in prepared.stderr
        here = {"0.0.0.0": "127.0.0.1", "8000": str(ports["web"])}
        parts = {}
        for name, service in services.items():
            if service["image"] == "forkyard" and name != "prepare" and "watchdog" not in name:
                words = [here.get(word, word) for word in service["command"]]
                parts[name] = stack.enter_context(
                    process([*MANAGE, *words], tmp_path / f"{name}.log", env=env)
                )
        watchdog = [*MANAGE, "watchdog", str(graph.pid)]
        parts["watchdog"] = stack.enter_context(process(watchdog, tmp_path / "watchdog.log"))
        tls = start_nginx(stack, tmp_path, ports)
        browser = stack.enter_context(
            httpx.Client(base_url=url, verify=tls, trust_env=False, timeout=60)
        )

        def is_ready():
            try:
                return browser.get("/readyz").is_success
            except httpx.TransportError:
                return False

        wait_for(is_ready, "the site", 150)
        visit(browser, tls)
        guards(browser, ports)
        wait_for(lambda: manage("doctor", env=env).returncode == 0, "every worker")
        load_test(browser, prepared.stderr.partition("/setup#")[2].split()[0])
        assert [name for name, each in parts.items() if each.poll() is not None] == []

        # A part that hangs ends, so that its container is restarted.
        hung = [parts[name] for name in ("web", "upkeep")]
        for part in hung:
            part.send_signal(signal.SIGSTOP)
        assert [part.wait(60) for part in hung] == [-signal.SIGKILL] * 2


def test_the_image_is_built_once_and_never_pulled(services):
    assert [name for name, each in services.items() if "build" in each] == ["prepare"]
    ours = [each for each in services.values() if each["image"] == "forkyard"]
    assert {each["pull_policy"] for each in ours} == {"never"}


def test_only_its_own_watchdog_needs_mongodb_to_start(services):
    needs = {name: each.get("depends_on", {}).get("mongo") for name, each in services.items()}
    required = [name for name, need in needs.items() if need and need.get("required", True)]
    assert required == ["mongo-watchdog"]


def test_each_engine_has_a_watchdog_and_restarts_inside_its_container(services):
    watchdogs = [each for name, each in services.items() if "watchdog" in name]
    watched = {each["pid"] for each in watchdogs if each["network_mode"] == each["pid"]}
    assert watched == {"service:graph", "service:redis", "service:mongo"}
    for name in ("graph", "redis", "mongo"):
        assert services[name]["entrypoint"][:2] == ["sh", "/keep-running.sh"]
        assert "./deploy/keep-running.sh:/keep-running.sh:ro" in services[name]["volumes"]


def test_the_watchdog_follows_falkordb_through_a_hang_and_a_power_cut(services, tmp_path):
    """The two share a namespace of processes, as their containers do."""
    command = graph_command(services["graph"]["environment"], tmp_path, port := free_port())
    engine = shlex.join(["sh", str(ROOT / "deploy/keep-running.sh"), *command])
    words = [word.replace("/watched", str(tmp_path)) for word in services["watchdog"]["command"]]
    script = f"{engine} & {shlex.join([*MANAGE, *words])}"
    isolated = ["unshare", "--map-root-user", "--pid", "--kill-child", "--mount-proc"]
    url, log = f"redis://:example@127.0.0.1:{port}/0", tmp_path / "log"
    with process([*isolated, "sh", "-c", script], log, env=clean_environment()) as container:
        try:
            wait_for(lambda: answers_ping(url), "FalkorDB")
            graph = GraphServer(url, 20).graph("kept")
            graph.write(Statement("test.add", "CREATE (:Kept)"))
            family = psutil.Process(container.pid).children(recursive=True)
            (server,) = [each for each in family if each.name() == "redis-server"]
            server.suspend()
            with next(tmp_path.glob("appendonlydir/*.incr.aof")).open("ab") as file:
                file.write(bytes(4096))
            wait_for(lambda: not server.is_running(), "it to be killed")
            wait_for(lambda: answers_ping(url), "it to start again")
            assert graph_snapshot.size_of(graph) == (1, 0)
            assert "which has hung" in log.read_text()
            family = psutil.Process(container.pid).children(recursive=True)
            assert any("watchdog" in each.cmdline() for each in family)
        finally:
            container.kill()


def visit(browser, tls):
    page = browser.get("/")
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    origin = str(browser.base_url).rstrip("/")
    browser.headers.update({"Origin": origin, "X-CSRFToken": browser.cookies["csrftoken"]})
    browser.post("/api/v1/visitors").raise_for_status()
    assert {cookie.name: cookie.secure for cookie in browser.cookies.jar} == {
        "csrftoken": True,
        "forkyard": True,
    }
    sandbox = browser.post("/api/v1/sandboxes", json={"scenario": "toy"}).json()
    box = f"/api/v1/sandboxes/{sandbox['id']}"
    run_id = browser.post(f"{box}/runs").json()["id"]
    address = f"wss{origin.removeprefix('https')}/ws/runs/{run_id}"
    options = {
        "ssl": tls,
        "proxy": None,
        "additional_headers": {"Cookie": f"forkyard={browser.cookies['forkyard']}"},
    }

    # The threaded client now and then hangs in its handshake over TLS.
    async def listen(page):
        async with connect(address, origin=page, open_timeout=60, **options) as socket:
            return [json.loads(message) async for message in socket]

    *_, last = asyncio.run(listen(origin))
    with pytest.raises(InvalidStatus, match="403"):
        asyncio.run(listen("https://other.example"))
    approved = browser.post(f"{box}/decisions/{last['run']['result']['decision_id']}/approve")
    assert approved.json()["outcome"] == "approved"

    call = {"name": "open_sandbox", "arguments": {"scenario": "toy"}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    opened = browser.post(
        "/mcp", json=message, headers={"Accept": "application/json, text/event-stream"}
    )
    assert opened.json()["result"]["structuredContent"]["claim_url"].startswith(f"{origin}/claim#")


def load_test(browser, code):
    """Its worker goes straight to the web server, which must not send it round to the proxy."""
    sent = {"code": code, "email": "admin@example.org", "password": PASSWORD}
    browser.post("/api/v1/first-admin", json=sent).raise_for_status()
    browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
    started = browser.post(
        f"/api/v1{loads.ROUTE}", json=loads.SMALL | {"profile": "http", "sockets": 1}
    )
    path = f"/api/v1{loads.ROUTE}/{started.json()['id']}"
    wait_for(lambda: browser.get(path).json()["state"] in ENDED, "the load test")
    assert browser.get(path).json()["state"] == "finished", browser.get(path).json()["reason"]


def guards(browser, ports):
    assert browser.get("/", headers={"Host": "other.example"}).json()["code"] == "host_not_allowed"
    for port in (ports["80"], ports["web"]):
        plain = httpx.get(
            f"http://127.0.0.1:{port}/", headers={"Host": "localhost"}, trust_env=False
        )
        assert (plain.status_code, plain.headers["Location"][:17]) == (301, "https://localhost")


def test_check_deploy_is_clean_with_the_settings_of_the_compose_file(services):
    settings = services["web"]["environment"]
    assert {name.removeprefix("FORKYARD_").lower() for name in settings} <= set(Config.model_fields)
    checked = manage("check", "--deploy", "--fail-level", "WARNING", env=settings)
    assert checked.returncode == 0, checked.stderr


def test_a_part_with_no_outside_servers_names_what_to_set():
    refused = manage("worker", "runs", redis_url="redis://localhost")
    assert refused.returncode == 1
    assert "Set FORKYARD_GRAPH_URL, FORKYARD_MONGO_URL, FORKYARD_SECRET_KEY," in refused.stderr
