import stat
from urllib.parse import urlsplit

import psutil
import pymongo
import pytest
import redis

from forkyard.engines.embedded import plan_engines
from forkyard.engines.home import Home
from forkyard.errors import SetupFailed
from forkyard.settings.config import Config
from support.stack import Engines
from tenants.accounts import accounts

NAMES = ["graph", "mongo", "redis"]


def query(engines, graph, cypher):
    with redis.Redis.from_url(engines.config.graph_url, protocol=2) as client:
        return client.execute_command("GRAPH.QUERY", graph, cypher)


def address(engines, name):
    return urlsplit(getattr(engines.config, f"{name}_url"))


@pytest.mark.parametrize("name", ["graph", "redis"])
def test_redis_servers_refuse_a_client_without_the_password(engines, name):
    stranger = redis.Redis("127.0.0.1", address(engines, name).port, protocol=2, retry=None)
    with stranger, pytest.raises(redis.AuthenticationError):
        stranger.dbsize()


def test_mongodb_refuses_a_client_without_the_password(engines):
    with pymongo.MongoClient("127.0.0.1", address(engines, "mongo").port) as stranger:
        with pytest.raises(pymongo.errors.OperationFailure, match="requires authentication"):
            stranger.forkyard.accounts.find_one()
        with pytest.raises(pymongo.errors.OperationFailure, match="requires authentication"):
            stranger.admin.command("createUser", "second", pwd="second", roles=["root"])


@pytest.mark.parametrize("name", NAMES)
def test_an_engine_listens_on_one_loopback_port(engines, name):
    sockets = psutil.Process(engines.pid(name)).net_connections()
    listening = [tuple(s.laddr) for s in sockets if s.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", address(engines, name).port)]


@pytest.mark.parametrize("name", NAMES)
def test_a_password_is_only_in_files_that_the_owner_alone_can_read(engines, name):
    password = address(engines, name).password
    assert password not in " ".join(psutil.Process(engines.pid(name)).cmdline())
    files = [f for f in engines.home.rglob("*") if f.is_file() and "data" not in f.parts]
    holders = [file for file in files if password.encode() in file.read_bytes()]
    assert {stat.S_IMODE(file.stat().st_mode) for file in holders} == {0o600}


def test_falkordb_syncs_each_write_and_cuts_no_rows(engines):
    with redis.Redis.from_url(engines.config.graph_url, protocol=2) as client:
        assert client.config_get("appendfsync", "appendonly", "save") == {
            "appendfsync": "always",
            "appendonly": "yes",
            "save": "",
        }
        settings = dict(client.execute_command("GRAPH.CONFIG", "GET", "*"))
    assert settings[b"RESULTSET_SIZE"] == -1
    assert settings[b"TIMEOUT_MAX"] >= settings[b"TIMEOUT_DEFAULT"] == 20_000


def test_acknowledged_writes_survive_kill_9_in_a_home_with_an_awkward_name(tmp_path):
    home = tmp_path / 'my "own" hôme #1 [100%] \\' / ("long" * 50) / ("path" * 50)
    with Engines(home) as own:
        query(own, "original", "CREATE (:Stop {name: 'Bedford Av'})")
        with redis.Redis.from_url(own.config.graph_url) as client:
            client.execute_command("GRAPH.COPY", "original", "copy")
        query(own, "copy", "CREATE (:Stop {name: '8 Av'})")
        emails = [f"example-{number}@example.org" for number in range(5)]
        ids = [accounts.create(own.config, email).id for email in emails]

        own.kill("mongo", "graph")
        own.start("graph", "mongo")

        rows = query(own, "copy", "MATCH (s:Stop) RETURN s.name ORDER BY s.name")[1]
        assert rows == [[b"8 Av"], [b"Bedford Av"]]
        with pymongo.MongoClient(own.config.mongo_url) as client:
            assert sorted(client.get_database().accounts.distinct("_id")) == sorted(ids)


def test_mongodb_with_another_homes_secrets_says_what_to_restore(tmp_path):
    with Engines(tmp_path, only=["mongo"]):
        (tmp_path / "secrets.json").unlink()
    with pytest.raises(SetupFailed, match=r"Restore the secrets\.json"):
        Engines(tmp_path, only=["mongo"]).__enter__()


def test_secrets_last_and_differ_between_homes(tmp_path):
    def secrets(name):
        return [Home(tmp_path / name).secret(key) for key in ["secret_key", *NAMES]]

    assert secrets("one") == secrets("one")
    assert len({*secrets("one"), *secrets("two")}) == 8


def test_damaged_secrets_are_named_and_left_alone(tmp_path):
    (tmp_path / "secrets.json").write_text("{")
    with pytest.raises(SetupFailed, match=r"Can't read .*secrets\.json"):
        Home(tmp_path).secret("secret_key")
    assert (tmp_path / "secrets.json").read_text() == "{"


def test_a_home_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetupFailed, match="Set FORKYARD_HOME"):
        Home(tmp_path / "file")


def test_with_outside_urls_nothing_is_downloaded_or_started(engines, tmp_path):
    urls = {f"{name}_url": address(engines, name).geturl() for name in NAMES}
    given = Config(home=tmp_path / "home", cache=tmp_path / "cache", secret_key="mine", **urls)
    assert plan_engines(given, provision=None, report=print) == (given, [])
    assert not given.cache.exists()
