"""No query changes anything, reaches beyond its sandbox, or holds anyone up."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from forkyard.console.operations import query_sandbox
from forkyard.engines import install
from forkyard.errors import BadInput, OverQuota, SetupFailed, Unavailable
from forkyard.graph.bounded_connection import BoundedConnection
from forkyard.graph.errors import StatementFailed
from forkyard.graph.server import Graph
from forkyard.isolated import engine as isolated_engine
from forkyard.isolated import plans
from forkyard.isolated.slots import slot_for
from forkyard.loadtests.noisy_tenant import WORST_QUERIES
from support.local import Local, toy_scenario

ENDLESS = WORST_QUERIES[-1][0]


@pytest.fixture(scope="module")
def services(engines):
    namespace = f"console{secrets.token_hex(4)}"
    settings = {"pool_size": 0, "console_megabytes": 32, "console_wait_seconds": 0}
    return Local(engines.config, [toy_scenario().scenario], namespace=namespace, **settings)


def rows(box, cypher):
    return query_sandbox(box.caller, box.id, {"cypher": cypher}).data.rows


def refused(box, cypher):
    with pytest.raises(BadInput) as caught:
        rows(box, cypher)
    return caught.value


def console_engines():
    return [each for each in psutil.Process().children() if _is_disposable(each)]


def _is_disposable(process):
    try:
        return process.name() == "redis-server" and "unixsocket" in " ".join(process.cmdline())
    except psutil.Error:
        return False


def test_only_plans_of_known_operators_run(services):
    box = services.open()
    before = box.get()["digest"]
    causes = {
        "CREATE (:Tank)": "only reads",
        "MATCH (t:Tank) SET t.litres = 0 RETURN t": "only reads",
        "MATCH (t) CALL { WITH t DETACH DELETE t } RETURN 1": "only reads",
        "CREATE INDEX FOR (t:Tank) ON (t.litres)": "Indexes can't",
        "CALL db.idx.fulltext.createNodeIndex('Tank', 'id')": "only reads",
        "PROFILE CREATE (:Tank)": "only reads",
        "PROFILE LOAD CSV FROM 'file://tanks.csv' AS row RETURN row": "LOAD CSV",
        "LOAD CSV FROM 'file://tanks.csv' AS row RETURN row": "LOAD CSV",
        "CYPHER f='file://tanks.csv' CALL { load/**/csv FROM $f AS r RETURN r } RETURN r": "CSV",
    }
    for cypher, cause in causes.items():
        refusal = refused(box, cypher)
        assert (refusal.code, cause in refusal.detail) == ("query_not_allowed", True), cypher
    with pytest.raises(BadInput, match="Teleport"):
        plans.check_plan(["Results", "    Teleport | (n)"])
    assert box.get()["digest"] == before


def test_ordinary_reads_are_allowed(services):
    cypher = """
        MATCH (a:Tank), (b:Tank) WHERE a.id = b.id AND NOT (a)<-[:INTO]-()
        OPTIONAL MATCH (a)<-[*1..2]-(d)
        CALL { WITH a MATCH (c) WHERE id(c) = id(a) RETURN c }
        WITH DISTINCT a, [(a)--(x) | x] AS near ORDER BY a.id SKIP 0 LIMIT 1
        WHERE (a)--() OR a.litres >= 0
        RETURN 'LOAD CSV and CREATE are only words here' AS text
    """
    assert rows(services.open(), cypher) == [["LOAD CSV and CREATE are only words here"]]


def test_the_database_itself_lets_the_reader_read_one_graph_and_no_more(services, monkeypatch):
    graph = services.open().enter().graph
    monkeypatch.setattr(isolated_engine, "check_plan", lambda plan: None)
    with isolated_engine.isolated_engine(services.store.config, graph.name, graph.dump()) as inside:
        with pytest.raises(StatementFailed, match="only on read-only queries"):
            inside.run("CREATE (:Tank)")
        assert inside.run("RETURN 1").rows
        with closing(BoundedConnection(inside.server.socket, lambda: None, 4096)) as connection:
            connection.ask("AUTH", isolated_engine.READER, "")
            for words in (
                ("GRAPH.QUERY", graph.name, "RETURN 1"),
                ("GRAPH.RO_QUERY", "another", "RETURN 1"),
                ("GRAPH.DELETE", graph.name),
                ("GRAPH.LIST",),
            ):
                with pytest.raises(StatementFailed, match="NOPERM"):
                    connection.ask(*words)


@pytest.mark.parametrize(
    "cypher",
    [
        "RETURN size(range(1, 3000000000))",
        "RETURN size(reduce(s = 'a', x IN range(1, 40) | s + s))",
        f"WITH [1] AS l {'WITH [l, l] AS l ' * 40}RETURN size(l)",
        "RETURN reduce(l = [], x IN range(1, 100) | [l])",
        # It crashes FalkorDB 4.22.1.
        "MATCH (t:Tank) WHERE (t)<-[:INTO]-() XOR t.litres > 1 RETURN count(t)",
    ],
    ids=["range", "text", "lists", "depth", "crash"],
)
def test_a_query_that_would_fill_or_crash_an_engine_takes_only_its_own(services, cypher):
    box = services.configured(console_seconds=60).open()
    assert refused(box, cypher).code == "query_too_heavy"
    assert rows(box, "RETURN 1") == [[1]]
    assert console_engines() == []


@pytest.mark.parametrize(
    "cypher",
    [ENDLESS, f"RETURN {'[' * 60}{']' * 60}", f"PROFILE {ENDLESS}"],
    ids=["running", "parsing", "profiling"],
)
def test_a_query_that_ignores_the_engines_timeout_is_stopped(services, cypher):
    assert refused(services.configured(console_seconds=1).open(), cypher).code == "query_too_slow"
    assert console_engines() == []


def test_a_write_goes_ahead_while_a_query_runs_and_a_second_query_does_not(services, monkeypatch):
    box, started, run = (
        services.configured(console_seconds=60).open(),
        threading.Event(),
        isolated_engine.IsolatedEngine.run,
    )
    tank = "north"
    monkeypatch.setattr(
        isolated_engine.IsolatedEngine, "run", lambda *given: started.set() or run(*given)
    )
    with ThreadPoolExecutor() as pool:
        running = pool.submit(refused, box, ENDLESS)
        assert started.wait(60)
        (engine,) = console_engines()
        try:
            assert box.tool("pour", {"tank": tank, "litres": 1})["revision"] == 1
            with pytest.raises(OverQuota, match="Other queries"):
                rows(box, "RETURN 1")
            assert not running.done()
        finally:
            engine.kill()
    assert running.result().code == "query_too_heavy"


@pytest.mark.parametrize("redis_up", [True, False])
def test_few_run_at_once_on_the_site(services, redis_up, monkeypatch):
    store = services.configured().store
    if redis_up:
        # As if each were in a process of its own.
        monkeypatch.setattr("forkyard.isolated.slots._in_this_process", lambda _: threading.Lock())
    else:
        monkeypatch.setattr(store.fair_locks, "_wait", lambda *_: True)
    with slot_for(store, "first"):
        with slot_for(store, "second"), pytest.raises(OverQuota), slot_for(store, "third"):
            pass
        with slot_for(store, "third"):
            pass


def test_only_a_fork_is_dumped_and_once_for_each_revision(services, monkeypatch):
    box, dumped, dump = services.open(), [], Graph.dump
    # The first fork of a template also makes its image.
    box.tool("try_pour")
    monkeypatch.setattr(Graph, "dump", lambda graph: dumped.append(graph.name) or dump(graph))
    assert rows(box, "RETURN 1") + rows(box, "RETURN 2") == [[1], [2]]
    assert [":fork:" in name for name in dumped] == [True]
    assert services.graphs("fork") == []


def test_it_is_refused_where_it_is_off_or_has_no_engine(services, monkeypatch, caplog):
    with pytest.raises(Unavailable, match="turned off"):
        rows(services.configured(console_at_once=0).open(), "RETURN 1")

    def unsupported():
        raise SetupFailed("This system has no FalkorDB.")

    monkeypatch.setattr(install, "_supported_machine", unsupported)
    with pytest.raises(Unavailable, match="can't start an engine"):
        rows(services.open(), "RETURN 1")
    assert "This system has no FalkorDB." in caplog.text
