import pytest

from forkyard.errors import SetupFailed
from forkyard.graph import requirements
from forkyard.graph.errors import GraphBusy
from forkyard.graph.server import GraphServer
from forkyard.graph.statement import Statement
from support.stack import Engines


@pytest.fixture
def server():
    with Engines(only=["graph"]) as engines:
        yield GraphServer(engines.config.graph_url, engines.config.query_seconds)


def test_the_embedded_server_passes_without_a_warning(server):
    assert requirements.check_server(server) == []


def test_the_docker_images_own_limits_are_refused_by_name(server):
    server.command("GRAPH.CONFIG", "SET", "RESULTSET_SIZE", "10000", "MAX_QUEUED_QUERIES", "25")
    with pytest.raises(SetupFailed, match=r"RESULTSET_SIZE must be -1.*MAX_QUEUED_QUERIES"):
        requirements.check_server(server)


def test_a_server_that_may_evict_graphs_is_refused(server):
    server.command("CONFIG SET", "maxmemory-policy", "allkeys-lru")
    with pytest.raises(SetupFailed, match="noeviction"):
        requirements.check_server(server)


def test_a_server_without_an_append_only_file_gets_a_warning(server):
    server.command("CONFIG SET", "appendonly", "no")
    assert ["append-only" in warning for warning in requirements.check_server(server)] == [True]


def test_an_old_version_is_refused(server, monkeypatch):
    monkeypatch.setattr(requirements, "MIN_VERSION", (99, 0, 0))
    with pytest.raises(SetupFailed, match=r"FalkorDB is 4\.22\.\d+; 99\.0\.0 is the least"):
        requirements.check_server(server)


def test_an_untested_major_version_needs_the_operators_word(server, monkeypatch):
    monkeypatch.setattr(requirements, "TESTED_MAJOR_VERSION", 3)
    with pytest.raises(SetupFailed, match=r"only 3\.x has been tested.*ALLOW_UNTESTED_FALKORDB"):
        requirements.check_server(server)
    (warning,) = requirements.check_server(server, allow_untested=True)
    assert warning.endswith("only 3.x has been tested.")


def test_the_clock_is_the_servers_own(server):
    def by_time_command():
        seconds, microseconds = server.command("TIME")
        return seconds * 1000 + microseconds // 1000

    assert by_time_command() <= server.now() <= by_time_command()


def test_an_endless_statement_is_stopped_at_the_time_limit(engines):
    graph = GraphServer(engines.config.graph_url, query_seconds=1).graph("endless")
    endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN count(a + b)"
    with pytest.raises(GraphBusy, match="time limit of 1 s"):
        graph.write(Statement("test.endless", endless))
    graph.delete()
