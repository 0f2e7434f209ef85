"""Changes to a sandbox. What has failed stays in the graph, with `failed: true`."""

from forkyard.kit import Write
from forkyard.kit.cypher import APPLY, KEYS_PER_EVENT
from scenarios.network.models import writes
from scenarios.network.models.wording import amount

CYPHER = APPLY

_EDGES = """
    MATCH (a:_Node {_key: $start}) WITH seq, a
    MATCH (b:_Node {_key: $end})
    MATCH (a)-[r]-(b) WHERE r._key IN $edges
    WITH DISTINCT seq, r"""
_ADD = f"""
    UNWIND range(0, size($edges) - 1) AS n
    WITH seq, n, $edges[n] AS edge
    MATCH (a:_Node {{_key: edge.start}}) WITH seq, n, edge, a
    MATCH (b:_Node {{_key: edge.end}})
    CREATE (a)-[:LINK {{_key: seq * {KEYS_PER_EVENT} + n + 1, cost: edge.cost,
                       capacity: edge.capacity, name: edge.name, added: true}}]->(b)
    WITH seq, collect(seq * {KEYS_PER_EVENT} + n + 1) AS keys
    RETURN {{keys: keys}} AS result
    """


def _failed_or_restored(state: writes.NodeState | writes.EdgeState, _: object) -> str:
    return f"{'Failed' if state.failed else 'Restored'} {state.title}"


SET_NODE = Write(
    "network.set_node",
    writes.NodeState,
    """
    MATCH (n:_Node {_key: $node})
    WITH n WHERE coalesce(n.failed = true, false) <> $failed
    SET n.failed = CASE WHEN $failed THEN true END
    RETURN {changed: 1} AS result
    """,
    says=_failed_or_restored,
)
SET_EDGES = Write(
    "network.set_edges",
    writes.EdgeState,
    f"""{_EDGES} WHERE coalesce(r.failed = true, false) <> $failed
    SET r.failed = CASE WHEN $failed THEN true END
    WITH seq, count(r) AS changed
    RETURN {{changed: changed}} AS result
    """,
    says=_failed_or_restored,
)
SET_CAPACITY = Write(
    "network.set_capacity",
    writes.Capacity,
    f"""{_EDGES} WHERE NOT coalesce(r.capacity = $capacity, false)
    SET r.capacity = $capacity
    WITH seq, count(r) AS changed
    RETURN {{changed: changed}} AS result
    """,
    says=lambda given, _: f"Set the capacity of {given.title} to {amount(given.capacity)}",
)
ADD_EDGES = Write(
    "network.add_edges", writes.Addition, _ADD, says=lambda added, _: f"Added {added.title}"
)
REPAIR = Write(
    "network.repair",
    writes.Addition,
    _ADD,
    says=lambda added, _: f"Approved: add {added.title}",
    for_approval=True,
)
