"""Each owner's lessons. They have a graph of their own, so no reset or rewind affects them."""

from contextlib import suppress

from forkyard.access.grants import ACCOUNT_PREFIX, SEAT_PREFIX
from forkyard.graph.errors import GraphMissing
from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement
from forkyard.storage.store import Store

FORMAT_VERSION = 1
MAX_LESSONS = 200
# What the engine spends on a graph, however small.
GRAPH_BYTES = 100_000
LESSON_BYTES = 500

# MERGE on the content makes this safe to repeat. Past the limit, the oldest are deleted.
KEEP = Statement(
    "lessons.keep",
    f"""
    MERGE (book:Lessons) ON CREATE SET book.format = {FORMAT_VERSION}, book.count = 0
    WITH book
    UNWIND range(1, size($lessons)) AS place
    WITH book, book.count + place AS number, $lessons[place - 1] AS new
    MERGE (source:Source {{scenario: new.scenario, dataset: new.dataset}})
    MERGE (source)-[:TAUGHT]->(lesson:Lesson {{kind: new.kind, text: new.text, value: new.value}})
    ON CREATE SET lesson.number = number
    WITH DISTINCT book
    SET book.count = book.count + size($lessons)
    WITH book
    MATCH (lesson:Lesson)
    WITH lesson ORDER BY lesson.number DESC SKIP {MAX_LESSONS}
    DETACH DELETE lesson
    """,
)
RECALL = Statement(
    "lessons.recall",
    """
    MATCH (source:Source)-[:TAUGHT]->(lesson:Lesson)
    WHERE source.scenario = coalesce($scenario, source.scenario)
    RETURN source.scenario AS scenario, source.dataset AS dataset, lesson.kind AS kind,
           lesson.text AS text, lesson.value AS value
    ORDER BY lesson.number
    """,
)
_COUNT = Statement(
    "lessons.count",
    """
    MERGE (n:Lessons {owner: $owner})
    SET n.address = $address, n.bytes = $bytes, n.used_at = timestamp()
    """,
)
_UNCOUNT = Statement("lessons.uncount", "MATCH (n:Lessons {owner: $owner}) DELETE n")
_UNOWNED = Statement(
    "lessons.unowned",
    """
    UNWIND $owners AS owner
    OPTIONAL MATCH (grant:Grant {owner: owner[0]})
    WITH owner, count(grant) AS grants
    OPTIONAL MATCH (seat:Seat {id: owner[1]})
    WITH owner, grants, count(seat) AS seats WHERE grants + seats = 0
    RETURN owner[0] AS owner
    """,
)


def graph_of(store: Store, owner: str) -> Graph:
    """The owner's graph, which exists only once it has a lesson."""
    return store.namer.fixed(f"lessons:{owner}")


def of_owner(store: Store, owner: str) -> list[Row]:
    with suppress(GraphMissing):
        return graph_of(store, owner).read(RECALL, scenario=None).rows
    return []


def copy(store: Store, old: str, new: str) -> None:
    """Add one owner's lessons to another's. Safe to repeat."""
    if found := of_owner(store, old):
        graph_of(store, new).write(KEEP, lessons=found)


def count_bytes(store: Store, owner: str, address: str) -> None:
    """Record their size in the registry, separately from the sandboxes that they outlive."""
    if found := of_owner(store, owner):
        size = GRAPH_BYTES + sum(LESSON_BYTES + len(row["text"].encode()) for row in found)
        store.registry.write(_COUNT, owner=owner, address=address, bytes=size)


def erase(store: Store, owner: str) -> None:
    if (graph := graph_of(store, owner)).exists():
        store.registry.write(_UNCOUNT, owner=owner)
        graph.delete()


def owners(store: Store) -> list[str]:
    prefix = graph_of(store, "").name
    return [name.removeprefix(prefix) for name in store.server.names() if name.startswith(prefix)]


def delete_unowned(store: Store) -> None:
    """Delete the lessons of visitors with no token left, and of seats that are gone."""
    candidates = [
        [owner, owner.removeprefix(SEAT_PREFIX)]
        for owner in owners(store)
        if not owner.startswith(ACCOUNT_PREFIX)
    ]
    for row in store.registry.read(_UNOWNED, owners=candidates).rows:
        erase(store, row["owner"])
