import pytest

from forkyard.graph.indexes import Index, VectorIndex, drop_indexes, ensure_indexes, indexes_of
from forkyard.graph.statement import Statement

# Enough nodes that an index is still being built when the next statement runs.
FILL = Statement(
    "test.fill", "UNWIND range(1, 100000) AS n CREATE (:Tank {id: n, smell: vecf32([n, 1])})"
)
DROP_ID = Statement("test.drop_id", "DROP INDEX FOR (n:Tank) ON (n.id)")
ID, SIZE, SMELL = Index("Tank", "id"), Index("Tank", "size"), VectorIndex("Tank", "smell", 2)


@pytest.fixture
def graph(toy):
    graph = toy.store.server.graph(f"{toy.store.config.namespace}:tanks")
    graph.write(FILL)
    ensure_indexes(graph, [ID, SIZE])
    yield graph
    graph.delete()


@pytest.mark.parametrize(
    ("change", "left"), [(SMELL.statement, [ID, SIZE, SMELL]), (DROP_ID, [SIZE])]
)
def test_indexes_that_are_being_rebuilt_count_as_they_will_be(graph, change, left):
    graph.write(change)
    assert sorted(indexes_of(graph), key=lambda index: index.key) == left
    drop_indexes(graph)
    assert indexes_of(graph) == []
