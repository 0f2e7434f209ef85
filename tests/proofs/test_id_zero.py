"""After a restart, FalkorDB's indexes miss the value 0. No answer may depend on them for it."""

from contextlib import contextmanager

from forkyard.graph.copy_queue import Priority
from forkyard.graph.images import duplicate
from forkyard.graph.statement import Statement
from scenarios.rescue.queries import streets
from scenarios.transit.queries import reads


def read(graph, cypher):
    return graph.read(Statement("test.read", cypher)).rows


@contextmanager
def reloaded(local, scenario, name):
    """A shared graph, and a copy of it that was decoded as a restart would."""
    template = local.services.template(local.services.catalog[scenario], None)
    graph, copier = template.shared[name], local.store.copier
    source = template.source(local.store, graph)
    with copier.deleted_after(copier.copy(source.graph, Priority.REFILL, source.indexes)) as copy:
        with copier.scratch(beside=copy, same_server=True) as moved:
            duplicate(copy, moved)
        yield graph, copy


def test_the_first_segment_still_has_its_riders(local):
    with reloaded(local, "transit", reads.DEMAND) as (graph, copy):
        assert read(copy, "MATCH (s:Segment {id: 0}) RETURN s.id AS id") == []
        flows = graph.read(reads.DISPLACED_FLOWS, closed=[0]).rows
        assert flows
        assert copy.read(reads.DISPLACED_FLOWS, closed=[0]).rows == flows


def test_a_place_at_the_first_junction_can_still_be_reached(local):
    with reloaded(local, "rescue", streets.STREETS) as (_, copy):
        copy.write(Statement("test.place", "CREATE (:Place {id: 'zero', junction: 0})"))
        (near,) = read(
            copy,
            """MATCH (a:Junction)-[s:STREET]->(b) WHERE [a.id] = [0]
            RETURN b.id AS id, s.metres AS metres ORDER BY metres LIMIT 1""",
        )
        copy.write(Statement("test.place", "CREATE (:Place {id: 'near', junction: $id})"), **near)
        rows = copy.read(streets.DISTANCES, trips=[["zero", "near"], ["near", "zero"]]).rows
        assert [row["metres"] for row in rows] == [near["metres"]] * 2
