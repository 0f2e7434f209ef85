"""Load tests in the graph. Each has a lease, and a reader who finds it expired fails the test."""

from contextlib import suppress

from forkyard import logs
from forkyard.errors import Conflict, NotFound
from forkyard.graph.errors import GraphMissing
from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement
from forkyard.kit.models import dump
from forkyard.loadtests.records import LoadPlan, LoadReport, LoadTest, Outcome, Tick
from forkyard.runs.records import UNENDED, RunState
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.packing import pack, unpack
from forkyard.storage.store import Store, is_id, moment, new_id

FORMAT_VERSION = 1
QUEUE_SECONDS = 60

_CREATE = Statement(
    "load_tests.create",
    """
    OPTIONAL MATCH (t:LoadTest)
    WITH collect(t) AS tests
    WITH timestamp() AS now, [t IN tests WHERE t.key = $new.key][0] AS repeated,
         [t IN tests WHERE t.state IN ['queued', 'running'] OR NOT t.cleaned_up][0] AS active
    FOREACH (_ IN CASE WHEN repeated IS NULL AND active IS NULL THEN [1] ELSE [] END |
      CREATE (t:LoadTest {state: 'queued', cleaned_up: false, created_at: now,
                          lease_until: now + $queue_ms})
      SET t += $new)
    RETURN repeated.id AS repeated, repeated.request AS request, active.id AS active
    """,
)
_LIST = Statement(
    "load_tests.list",
    """
    MATCH (t:LoadTest)
    WHERE coalesce($id, t.id) = t.id AND NOT ($unclean_only AND t.cleaned_up)
    RETURN properties(t) AS test, timestamp() AS now
    ORDER BY t.created_at DESC SKIP $skip LIMIT $limit
    """,
)
_CLAIM = Statement(
    "load_tests.claim",
    """
    MATCH (t:LoadTest {state: 'queued'})
    SET t.state = 'running', t.lease_until = timestamp() + $lease_ms
    RETURN properties(t) AS test
    """,
)
_RENEW = Statement(
    "load_tests.renew",
    """
    MATCH (t:LoadTest {id: $id})
    SET t.lease_until = timestamp() + $lease_ms, t.doing = coalesce($doing, t.doing)
    RETURN t.state AS state
    """,
)
_END = Statement(
    "load_tests.end",
    """
    MATCH (t:LoadTest {id: $id}) WHERE t.state IN ['queued', 'running']
    SET t.cleaned_up = t.cleaned_up OR t.state = 'queued'
    SET t.state = $state, t.reason = $reason, t.outcome = $outcome, t.ended_at = timestamp()
    """,
)
_CLEANED = Statement("load_tests.cleaned", "MATCH (t:LoadTest {id: $id}) SET t.cleaned_up = true")
_ADD_TICK = Statement(
    "load_tests.add_tick",
    "MATCH (t:LoadTest {id: $id}) CREATE (t)-[:HAS]->(:Tick {number: $number, tick: $tick})",
)
_TICKS = Statement(
    "load_tests.ticks",
    """
    MATCH (:LoadTest {id: $id})-[:HAS]->(k:Tick) WHERE k.number > $after
    RETURN k.tick AS tick ORDER BY k.number
    """,
)
_FORGET = Statement(
    "load_tests.forget",
    """
    MATCH (t:LoadTest) WITH t ORDER BY t.created_at DESC SKIP $kept
    OPTIONAL MATCH (t)-[:HAS]->(k:Tick)
    DELETE k, t
    """,
)


def create(store: Store, plan: LoadPlan, key: str | None) -> str:
    """Queue a test, unless its key is a repeat. One runs at a time, clean-up included."""
    not_cleaned_up(store)
    idempotency = IdempotencyKey.of(key, plan.model_dump_json(), space="load test")
    new = {"id": new_id(), "format": FORMAT_VERSION, "plan": plan.model_dump_json()}
    new |= {"key": idempotency.key, "request": idempotency.request, "request_id": logs.request_id()}
    row = _graph(store).write(_CREATE, new=new, queue_ms=QUEUE_SECONDS * 1000).rows[0]
    if row["repeated"]:
        idempotency.check_same(row["request"])
        return str(row["repeated"])
    if row["active"]:
        detail = "A load test is running or cleaning up. Wait for it, or cancel it."
        raise Conflict(detail, code="load_test_active", load_test_id=row["active"])
    _graph(store).write(_FORGET, kept=store.config.load_tests_kept)
    return str(new["id"])


def listed(store: Store, skip: int, limit: int) -> list[LoadTest]:
    """A page of tests, newest first."""
    return [_record(row["test"]) for row in _rows(store, skip=skip, limit=limit)]


def report(store: Store, test_id: str, after: int = 0) -> LoadReport:
    """A test, with the ticks whose number is above `after`."""
    rows = _rows(store, test_id=test_id) if is_id(test_id) else []
    if not rows:
        raise NotFound("There is no such load test.")
    ticks = _graph(store).read(_TICKS, id=test_id, after=after).rows
    return LoadReport(
        **dict(_record(rows[0]["test"])), ticks=[Tick.model_validate_json(t["tick"]) for t in ticks]
    )


def not_cleaned_up(store: Store) -> list[tuple[LoadTest, bool]]:
    """The tests whose tenants may still exist, and whether the lease of each has run out."""
    return [
        (_record(row["test"]), row["now"] > row["test"]["lease_until"])
        for row in _rows(store, unclean_only=True)
    ]


def claim(store: Store) -> tuple[LoadTest, str | None] | None:
    """Take the queued test. Returns it with the id of the request that asked for it."""
    row = _graph(store).write(_CLAIM, lease_ms=store.config.lease_seconds * 1000).first
    return (_record(row["test"]), row["test"].get("request_id")) if row else None


def renew(store: Store, test_id: str, doing: str | None = None) -> bool:
    """Renew the lease, which also covers the clean-up. Returns False once the test has ended."""
    lease_ms = store.config.lease_seconds * 1000
    row = _graph(store).write(_RENEW, id=test_id, lease_ms=lease_ms, doing=doing).first
    return row is not None and row["state"] == "running"


def add_tick(store: Store, test_id: str, tick: Tick) -> None:
    _graph(store).write(_ADD_TICK, id=test_id, number=tick.number, tick=tick.model_dump_json())


def end(
    store: Store, test_id: str, state: RunState, reason: str | None, outcome: Outcome | None = None
) -> None:
    """End a test, unless it has ended already."""
    packed = outcome and pack(dump(outcome))
    _graph(store).write(_END, id=test_id, state=state, reason=reason, outcome=packed)


def mark_cleaned(store: Store, test_id: str) -> None:
    _graph(store).write(_CLEANED, id=test_id)


def _rows(
    store: Store,
    *,
    test_id: str | None = None,
    unclean_only: bool = False,
    skip: int = 0,
    limit: int = 2**31,
) -> list[Row]:
    def read() -> list[Row]:
        with suppress(GraphMissing):
            wanted = {"id": test_id, "unclean_only": unclean_only, "skip": skip, "limit": limit}
            return _graph(store).read(_LIST, **wanted).rows
        return []

    rows = read()
    tests = ((row["test"], row["now"]) for row in rows)
    late = [test for test, now in tests if test["state"] in UNENDED and now > test["lease_until"]]
    for test in late:
        untaken = f"No worker on the load_tests queue took the test within {QUEUE_SECONDS} s."
        lost = "The worker that held this test stopped answering."
        end(store, test["id"], "failed", untaken if test["state"] == "queued" else lost)
    return read() if late else rows


def _record(stored: Row) -> LoadTest:
    return LoadTest(
        **unpack(stored.get("outcome")) or {},
        id=stored["id"],
        state=stored["state"],
        plan=LoadPlan.model_validate_json(stored["plan"]),
        doing=stored.get("doing") if stored["state"] == "running" else None,
        reason=stored.get("reason"),
        cleaned_up=stored["cleaned_up"],
        created_at=moment(stored["created_at"]),
        ended_at=moment(stored["ended_at"]) if "ended_at" in stored else None,
    )


def _graph(store: Store) -> Graph:
    return store.namer.fixed("load_tests")
