"""A visitor's writing Cypher: what it changes is what a bare FalkorDB would, as one event."""

import json
from collections import Counter
from contextlib import closing
from random import Random

import pytest
import redis

from forkyard.console.operations import get_sandbox_schema, query_sandbox
from forkyard.engines.disposable import disposable_falkordb
from forkyard.errors import BadInput, Conflict, SandboxMoved
from forkyard.graph.server import GraphServer
from forkyard.history.rewinding import rebuild_sandbox
from forkyard.history.timeline import diff_sandbox
from forkyard.isolated.engine import IsolatedEngine
from forkyard.kit.cypher import APPLY, Change
from forkyard.kit.models import parse
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.worlds import log
from scenarios.network.models.writes import NodeState
from scenarios.network.queries.writes import SET_NODE

NAMES = [
    "A",
    "B",
    "a b",
    "0",
    "x') DETACH DELETE n //",
    'q"\\',
    "$seq",
    "new\n\t line",
    "é🚇",
    "<body>",
]
VALUES = [
    *("1", "2.0", "-0.125", "1e-9", "9007199254740993", "true", "''", "'it\\'s \\\\ \"$x\"\\n'"),
    *("[1, 'a', [2.5, false]]", "[]", "null", "date('2020-02-29')", "localtime('10:11:12')"),
    *("localdatetime('1969-01-02T03:04:05')", "duration('P1Y2M3DT4H')", "vecf32([0.1, 2])"),
    "point({latitude: 50.123456, longitude: -6.5})",
]
START = """UNWIND range(1000, 1008) AS n CREATE (a:A {n: n})-[:A {n: n}]->(b:B {n: n + 10}),
    (a)-[:A {n: n + 1}]->(b), (b)-[:B {n: n + 2}]->(a)"""


def cypher(box, text, key=None):
    return box.tool("cypher", {"cypher": text}, key)


def rows(box, text):
    return query_sandbox(box.caller, box.id, {"cypher": text}).data.rows


def random_write(random, step):
    def name():
        return f"`{random.choice(NAMES)}`"

    def some(variable):
        return f"{variable}.n % 3 = {random.randrange(3)}"

    setting = f"{name()}: {random.choice(VALUES)}"
    return random.choice(
        [
            f"UNWIND range(1, 3) AS i "
            f"CREATE (:{name()}:{name()} {{n: {step * 10} + i, {setting}}})",
            f"CREATE (a {{n: {step * 10}}})-[:{name()} {{n: {step}}}]->(a)",
            f"MATCH (a), (b) WHERE {some('a')} AND {some('b')} WITH a, b ORDER BY a.n, b.n LIMIT 4 "
            f"CREATE (a)-[:{name()} {{n: b.n, {setting}}}]->(b), (a)-[:A {{n: a.n}}]->(b)",
            f"MATCH (a) WHERE {some('a')} SET a += {{{setting}}}, a:{name()}",
            f"MATCH (a) WHERE {some('a')} REMOVE a:{name()}:Node, a.{name()}",
            f"MATCH (a) WHERE {some('a')} "
            "SET a = {n: a.n, size: size(keys(a)) + size(labels(a))}",
            f"MATCH ()-[r]->() WHERE {some('r')} SET r += {{{setting}}}",
            f"MATCH (a)-[r]->(b) WHERE {some('r')} WITH a, b, r, r.n AS n DELETE r "
            f"CREATE (b)-[:{name()} {{n: n}}]->(a)",
            f"MATCH (a) WITH a ORDER BY a.n LIMIT 1 DETACH DELETE a "
            f"CREATE (:{name()} {{n: {step * 10}}})",
            f"MERGE (a:{name()} {{n: -1 - {step % 2}}}) ON MATCH SET a.seen = true",
        ]
    )


# Each node and edge in words that ignore the order of labels and keys, and keep every type.
def described(it):
    return f"[k IN keys({it}) | [k, typeOf({it}[k]), {it}[k]]]"


EVERYTHING = [
    f"MATCH (a) RETURN labels(a), {described('a')}",
    f"MATCH (a)-[r]->(b) RETURN [type(r)], {described('r')}, {described('a')}, {described('b')}",
]


def world_of(read):
    return [
        Counter(repr([sorted(cell, key=repr) for cell in row]) for row in read(q))
        for q in EVERYTHING
    ]


@pytest.mark.parametrize("seed", range(3))
def test_random_writes_give_what_they_give_on_a_bare_falkordb(local, open_network, seed):
    box, random = open_network({"edges": "from,to\nA,B\n"}), Random(seed)
    cypher(box, "MATCH (n) DELETE n")
    with (
        disposable_falkordb(local.store.config, -1) as server,
        closing(redis.Redis(unix_socket_path=str(server.socket), protocol=2)) as bare,
    ):
        engine = IsolatedEngine(local.store.config, "bare", server)
        with engine._admin() as admin:
            admin.ask("GRAPH.QUERY", "bare", "RETURN 1")

        def read_bare(query):
            with engine._admin() as admin:
                return [engine.names().values(row) for row in admin.table("bare", query).rows]

        for step in range(41):
            write, events = random_write(random, step) if step else START, len(box.events())
            before = world_of(read_bare)
            try:
                bare.execute_command("GRAPH.QUERY", "bare", write)
            except redis.ResponseError:
                with pytest.raises(BadInput):
                    cypher(box, write)
            else:
                cypher(box, write)
            after = world_of(read_bare)
            assert len(box.events()) - events in ({1} if after != before else {0, 1}), write
            if step % 5 == 0:
                assert world_of(lambda query: rows(box, query)) == after, write
    tallies = [dict(Change.model_validate(event.parameters).tally) for event in box.events()[2:]]
    assert [kind for kind in tallies[0] if not any(tally[kind] for tally in tallies)] == []
    digest = box.get()["digest"]
    rebuild_sandbox(box.caller, box.id)
    box.hibernate()
    assert box.get()["digest"] == digest
    assert world_of(lambda query: rows(box, query)) == after


def test_chance_is_kept_through_a_repeat_a_rewind_an_undo_and_a_bundle(
    local, backbone, monkeypatch
):
    text = """MATCH (n {id: 'Venlo'})
    CREATE (n)-[:FEEDS]->(d:Depot {luck: rand(), day: date()}) RETURN d.luck"""
    first = cypher(backbone, text, key="once")
    (luck,) = first["data"]["rows"]
    assert first["summary"] == "1 node created and 1 edge created. 1 row."
    digest = backbone.get()["digest"]
    with pytest.raises(Conflict, match="different request"):
        cypher(backbone, "CREATE ()", key="once")

    with monkeypatch.context() as patched:
        sent, command_for = [], GraphServer.command_for
        patched.setattr(IsolatedEngine, "write", None)
        patched.setattr(
            GraphServer,
            "command_for",
            lambda *a, **k: sent.append(a[2].cypher) or command_for(*a, **k),
        )
        again = cypher(backbone, text, key="once")
        assert (again["data"], again["revision"], len(backbone.events())) == (first["data"], 1, 1)
        assert [change.kind for change in diff_sandbox(backbone.caller, backbone.id).changes] == [
            "added"
        ] * 2
        backbone.rewind(0)
        backbone.undo()
        imported = local.import_(backbone.export())
        assert backbone.get()["digest"] == imported.get()["digest"] == digest
        assert any("FEEDS" in each for each in sent)
        assert not any("rand()" in each for each in sent)
    assert rows(imported, "MATCH (d:Depot) RETURN d.luck") == [luck]


def test_a_trial_shows_the_difference_and_a_read_logs_nothing(backbone):
    text = "MATCH (n {id: 'Venlo'})-[r]-({id: 'Nijmegen'}) SET n:Port, n.x = null DELETE r"
    tried = backbone.tool("try_cypher", {"cypher": text})["data"]
    node, edge = tried["differences"]
    assert node == {
        "kind": "changed",
        "subject": "Node Venlo",
        "before": ":City {x: 6.17}",
        "after": ":City:Port {}",
    }
    assert (edge["kind"], edge["subject"]) == ("removed", "LINK from Nijmegen to Venlo")
    assert cypher(backbone, "MATCH (n) RETURN count(n)")["data"]["rows"] == [[50]]
    assert cypher(backbone, "MATCH (n) SET n.id = n.id")["summary"].startswith("Nothing changed")
    assert backbone.events() == []
    assert cypher(backbone, text)["data"]["tally"] == tried["tally"]


def test_a_new_node_does_not_inherit_the_demand_of_one_that_was_deleted(backbone):
    backbone.tool("fail_node", {"node": "Venlo"})
    without_venlo = backbone.tool("demand_served")["data"]["unserved"]
    text = """MATCH (k {id: 'Venlo'}), (h {id: 'Nijmegen'}) DELETE k
    CREATE (h)-[:LINK]->(:City {id: 'Oslo'})"""
    tally = cypher(backbone, text)["data"]["tally"]
    assert (tally["nodes_deleted"], tally["nodes_created"], tally["nodes_changed"]) == (1, 1, 0)
    assert backbone.tool("demand_served")["data"]["unserved"] == without_venlo > 0
    cypher(backbone, "MATCH (n {id: 'Nijmegen'}) SET n.id = 'Lent'")
    assert backbone.tool("demand_served")["data"]["unserved"] == without_venlo


def test_a_write_that_returns_more_rows_than_are_shown_is_made_whole(backbone):
    made = cypher(
        backbone,
        "UNWIND range(1, 3000) AS i CALL { WITH i CREATE (n:Many {i: i}) RETURN n } RETURN n",
    )
    assert (made["data"]["cut"], made["data"]["tally"]["nodes_created"]) == (True, 3000)
    assert rows(backbone, "MATCH (n:Many) RETURN sum(n.i)") == [[3000 * 3001 // 2]]


def test_the_log_and_the_keys_are_out_of_reach(backbone):
    backbone.tool("fail_node", {"node": "Venlo"})
    assert rows(backbone, "MATCH (n) RETURN DISTINCT labels(n), n._key") == [[["City"], None]]
    schema = get_sandbox_schema(backbone.caller, backbone.id)
    assert "_key" not in schema.model_dump_json()
    assert "_Node" not in schema.model_dump_json()
    assert cypher(backbone, "MATCH (n) DETACH DELETE n")["data"]["tally"]["nodes_deleted"] == 50
    assert [event.statement for event in backbone.events()] == ["network.set_node", "cypher.change"]
    assert backbone.rewind(0)["digest"] == backbone.enter().template.digest


def test_a_refused_change_changes_nothing(backbone):
    many = ", ".join(f"(:L{n})" for n in range(60))
    causes = {
        "CREATE (:_Event)": "keeps for itself",
        "MATCH (n) SET n:_Log": "keeps for itself",
        "CREATE ()-[:R {_key: 1}]->()": "keeps for itself",
        "CREATE (:``)": "a key that is empty",
        "UNWIND range(1, 10001) AS i CREATE ()": "10,001 nodes and edges, and the limit is 10,000",
        "UNWIND range(1, 40) AS i CREATE ({list: range(10000, 15000)})": "over 1,048,576 bytes",
        f"CREATE {many}": "over 50 labels and types",
        "CREATE ({x: 0.0 / 0})": "NaN",
        "CREATE ({days: [date()]})": "only text, numbers and booleans",
        "CREATE ({deep: reduce(l = [], i IN range(1, 40) | [l])})": "nested",
        "CREATE INDEX FOR (n:City) ON (n.id)": "Indexes can't",
        "CALL db.idx.fulltext.createNodeIndex('City', 'id')": "Indexes can't",
        "LOAD CSV FROM 'file://x.csv' AS row CREATE ({row: row})": "LOAD CSV",
        "CREATE (n) WITH n UNWIND [1, 0] AS d RETURN 1 / d": "Division by zero",
    }
    for text, cause in causes.items():
        with pytest.raises(BadInput, match=cause):
            cypher(backbone, text)
    assert (backbone.events(), backbone.get()["digest"]) == ([], backbone.enter().template.digest)


def test_a_change_is_refused_if_the_sandbox_moved_while_its_query_ran(local, backbone, monkeypatch):
    write, graph = IsolatedEngine.write, backbone.enter().graph

    def overtaken(*given):
        state, key = NodeState(node=1, failed=True, title="Alkmaar"), IdempotencyKey.of(None)
        log.append(graph, SET_NODE, state, idempotency=key, actor="", config=local.store.config)
        return write(*given)

    monkeypatch.setattr(IsolatedEngine, "write", overtaken)
    with pytest.raises(SandboxMoved):
        cypher(backbone, "CREATE ()")
    assert [event.statement for event in backbone.events()] == ["network.set_node"]


@pytest.mark.parametrize(
    "node",
    [
        {"labels": {"X`) DETACH DELETE it //": True}},
        {"labels": {"_Log": True}},
        {"properties": {"_key": 0}},
        {"properties": {"map": {"a": 1}}},
        {"typed": {"day": {"kind": "date(1)) //", "value": ""}}},
        {"key": 7},
    ],
    ids=json.dumps,
)
def test_a_bundle_cannot_put_text_into_the_statement_or_forge_a_key(node):
    sound = {"key": -1, "labels": {}, "properties": {}, "typed": {}}
    assert APPLY.parameters is Change
    assert parse(Change, {"cypher": "", "new_nodes": [sound]}).tally.nodes_created == 1
    with pytest.raises(BadInput):
        parse(Change, {"cypher": "", "new_nodes": [sound | node]})


def test_explain_after_parameters_gives_a_plan_and_changes_nothing(backbone):
    explained = cypher(backbone, "CYPHER x='MATCH' explain=1 EXPLAIN CREATE (:B {v: $x})")
    assert ("Create" in str(explained["data"]["rows"]), backbone.events()) == (True, [])
    with pytest.raises(BadInput, match="Use EXPLAIN"):
        cypher(backbone, "PROFILE CREATE (:B)")
    cypher(backbone, "CYPHER x='EXPLAIN' CREATE (profile:B {v: $x})")
    assert len(backbone.events()) == 1


def test_a_repeat_is_not_refused_because_its_node_has_been_renamed(backbone):
    edge = {"from": "Venlo", "to": "Oss", "cost": 1, "capacity": 1}
    backbone.tool("add_edge", edge, key="lost reply")
    cypher(backbone, "MATCH (n {id: 'Venlo'}) SET n.id = 'Port', n.name = 'Port'")
    assert backbone.tool("add_edge", edge, key="lost reply")["data"]["changed"] == 1
    assert len(backbone.events()) == 2


def test_the_panel_shows_a_duration_and_a_large_integer_as_they_are(backbone):
    cypher(
        backbone, "MATCH (n {id: 'Venlo'}) SET n.wait = duration('P1D'), n.code = 9007199254740993"
    )
    shown = backbone.tool("node", {"node": "Venlo"})["data"]["properties"]
    assert (shown["wait"], shown["code"]) == ("PT86400S", "9007199254740993")


def test_a_float_is_kept_to_its_last_digit(open_network):
    box = open_network({"edges": "from,to,cost\nA,B,0.30000000000000004\nB,C,1\n"})
    third, nested = "i / 3.0", "[1, [sqrt(i) * 1e300, 'a'], -1e-30 / (7 * i)]"
    cypher(
        box,
        f"""MATCH (a {{id: 'A'}})-[r]->(), (c {{id: 'C'}}) DELETE c SET a.pi = pi(), r.e = e()
        WITH a UNWIND range(1, 200) AS i
        CREATE (a)-[:R {{i: i, x: {third}, l: {nested}}}]->(n {{x: {third}, l: {nested}}})
        CREATE (n)-[:BACK {{x: {third}}}]->(a)""",
    )
    same = f"""MATCH (a)-[r:R]->(n)-[b:BACK]->(a), (a)-[link:LINK]->() WITH *, r.i AS i
    WHERE a.pi = pi() AND link.e = e() AND link.cost = 0.1 + 0.2
    AND [r.x, n.x, b.x, r.l, n.l] = [{third}, {third}, {third}, {nested}, {nested}]
    RETURN count(*)"""
    assert rows(box, same) == [[200]]
    box.hibernate()
    assert rows(box, same) == [[200]]
