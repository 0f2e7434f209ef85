import pytest

from forkyard.graph.statement import Statement
from forkyard.worlds.digest import digest

WORLD = "CREATE (a:A:B {id: 1, tags: ['x', 'y']})-[:R {w: 2}]->(b:A {id: 2}), (b)-[:R]->(a)"


@pytest.fixture
def digest_of(toy):
    def build(*statements):
        with toy.store.copier.scratch() as graph:
            for cypher in statements:
                graph.write(Statement("test.build", cypher))
            return digest(graph)[0]

    return build


def test_the_order_of_creation_and_internal_ids_do_not_count(digest_of):
    assert digest_of(WORLD) == digest_of(
        "CREATE (:Gone)-[:GONE]->(:Gone)",
        "CREATE (b:A {id: 2})-[:R]->(a:B:A {tags: ['x', 'y'], id: 1}), (a)-[:R {w: 2}]->(b)",
        "MATCH (gone:Gone) DELETE gone",
    )


def test_nodes_that_look_alike_are_told_apart_by_their_edges(digest_of):
    tanks = "CREATE (a:Tank {id: 1}), (b:Tank {id: 2}), (x:Pipe), (y:Pipe), "
    one_each, swapped, one_to_both = (
        digest_of(f"{tanks} ({first})-[:R]->(a), ({second})-[:R]->(b)")
        for first, second in ("xy", "yx", "xx")
    )
    assert one_each == swapped != one_to_both


def test_the_log_does_not_count(digest_of):
    assert digest_of(WORLD) == digest_of(WORLD, "CREATE (:_Log {seq: 1}), (:_Event {_seq: 1})")


@pytest.mark.parametrize(
    "change",
    [
        "MATCH (n {id: 1}) SET n.tags = ['y', 'x']",
        "MATCH (n {id: 1}) SET n.id = '1'",
        "MATCH (n {id: 1}) REMOVE n:B",
        "MATCH ()-[r {w: 2}]->() SET r.w = 3",
        "MATCH (a)-[r {w: 2}]->(b) DELETE r CREATE (b)-[:R {w: 2}]->(a)",
        "MATCH (a)-[r {w: 2}]->(b) CREATE (a)-[:R {w: 2}]->(b)",
        "CREATE ()",
    ],
)
def test_any_change_to_the_world_counts(digest_of, change):
    assert digest_of(WORLD) != digest_of(WORLD, change)


def test_a_fresh_sandbox_really_has_its_templates_digest(local):
    for scenario in local.services.catalog:
        box = local.open(scenario.id)
        assert digest(box.enter().graph) == (box.get()["digest"], 0)
