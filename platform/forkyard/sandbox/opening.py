"""Opening a sandbox: quotas, the pool and the new record, in one atomic statement."""

from collections.abc import Callable
from dataclasses import dataclass

from forkyard.errors import Forbidden, OverQuota, Refusal, Unavailable
from forkyard.graph.errors import GraphFull
from forkyard.graph.server import Graph
from forkyard.graph.statement import Row, Statement
from forkyard.sandbox import controls, placement, pool, throwaways
from forkyard.sandbox.classes import Class
from forkyard.sandbox.grants import Grant
from forkyard.sandbox.idempotency import Once
from forkyard.sandbox.line import Line
from forkyard.sandbox.seats import Seat
from forkyard.sandbox.store import Store, new_id
from forkyard.sandbox.templates import Template
from forkyard.settings.config import Config

_OPEN = Statement(
    "sandboxes.open",
    """
    CALL db.meta.stats() YIELD labels
    WITH labels, coalesce(labels.Throwaway, 0) AS throwaways
    WITH timestamp() AS now, coalesce(labels.Sandbox, 0) - throwaways AS total,
      coalesce(labels.Awake, 0) - throwaways AS awake
    OPTIONAL MATCH (mine:Sandbox {owner: $new.owner}) WHERE mine.expires_at + 0 > now
    WITH now, total, awake, mine ORDER BY mine.created_at DESC
    WITH now, total, awake, collect(mine) AS held
    CALL { MATCH (s:Sandbox {address: $new.address}) RETURN count(s) AS at_address }
    CALL {
      MATCH (p:Spare {template: $new.template})
      WITH p WHERE $from_pool AND coalesce(p.shard, '') = $shard
      RETURN collect(p)[0] AS spare
    }
    CALL { MATCH (g:Grant {owner: $new.owner}) RETURN count(g) AS grants }
    WITH now, held, at_address, total, awake, spare, grants,
      [s IN held WHERE s.key = $new.key][0] AS repeated,
      [s IN held WHERE $reuse AND s.scenario = $new.scenario AND s.dataset = $new.dataset][0]
        AS reused,
      coalesce($graph, spare.graph) AS graph
    WITH now, spare, graph, repeated, reused, CASE
      WHEN repeated IS NOT NULL OR reused IS NOT NULL THEN 'existing'
      WHEN $throwaway AND grants = 0 THEN 'dispersed'
      WHEN size(held) >= $per_visitor THEN 'visitor_quota'
      WHEN at_address >= $per_address THEN 'address_quota'
      WHEN total >= $in_all OR awake >= $awake THEN 'full_house'
      WHEN $shard IS NULL THEN 'graph_full'
      WHEN graph IS NULL THEN 'needs_graph'
      ELSE 'opened' END AS verdict
    FOREACH (_ IN CASE WHEN verdict = 'opened' THEN [1] ELSE [] END |
      CREATE (s:Sandbox:Awake {graph: graph, created_at: now, used_at: now,
                               expires_at: now + $idle_ms, ends_at: now + $total_ms})
      SET s += $new
      FOREACH (__ IN CASE WHEN $throwaway THEN [1] ELSE [] END | SET s:Throwaway))
    FOREACH (taken IN CASE WHEN verdict = 'opened' AND $graph IS NULL THEN [spare] ELSE [] END |
      DELETE taken)
    RETURN verdict, coalesce(repeated.id, reused.id, $new.id) AS id, repeated.request AS request
    """,
)


class FullHouse(Unavailable):
    def __init__(self) -> None:
        detail = "Every sandbox that this site has room for is in use. Try again shortly."
        super().__init__(detail, code="full_house", retry_after=30)


@dataclass(frozen=True)
class Import:
    """A start other than the template."""

    line: Line
    length: int
    digest: str
    build: Callable[[], Graph]
    """Called only once the quotas are known to allow it."""


def open_sandbox(
    store: Store,
    grant: Grant,
    template: Template,
    *,
    address: str,
    key: str | None = None,
    reuse: bool = False,
    imported: Import | None = None,
    sandbox_id: str | None = None,
) -> tuple[str, bool]:
    """The sandbox's id, and whether it is new. `reuse` prefers the caller's latest of its kind."""
    if grant.sandbox is not None:
        raise Forbidden("This token is for one sandbox, and can't open another.")
    once = Once.of(key, template.scenario, template.dataset, imported.digest if imported else "")
    new = {"id": sandbox_id or new_id(), "owner": grant.owner, "address": address}
    config = throwaways.limits_for(grant.owner, _open_limits(store))
    if throwaways.is_throwaway(grant.owner):
        new["address"] = grant.owner
    return _admit(store, config, template, new, once, reuse, imported)


def open_for_seat(store: Store, seat: Seat, classroom: Class, template: Template) -> str:
    """The seat's one sandbox of this template. Only the site's own size limits these."""
    config = _open_limits(store)
    unlimited = dict.fromkeys(("sandboxes_per_visitor", "sandboxes_per_address"), 2**31)
    lifetimes = {
        "sandbox_idle_seconds": config.seat_idle_seconds,
        "sandbox_max_seconds": config.seat_max_seconds,
    }
    new = {
        "id": new_id(),
        "owner": seat.owner,
        "address": seat.owner,
        "seat": seat.id,
        "classroom": classroom.id,
        "obeyed": classroom.orders,
        "blank": classroom.orders > 0,
    }
    config = config.model_copy(update=unlimited | lifetimes)
    return _admit(store, config, template, new, Once.of(None), reuse=True, imported=None)[0]


def _open_limits(store: Store) -> Config:
    site = controls.read(store)
    site.require_open()
    return site.config


def _admit(
    store: Store,
    config: Config,
    template: Template,
    whose: Row,
    once: Once,
    reuse: bool,
    imported: Import | None,
) -> tuple[str, bool]:
    line = imported.line if imported else Line()
    new = whose | {
        "scenario": template.scenario,
        "dataset": template.dataset,
        "template": template.id,
        "line": line.model_dump_json(),
        "digest": imported.digest if imported else template.digest,
        "digest_revision": line.base + imported.length if imported else 0,
        "imported": imported is not None,
        "key": once.key,
        "request": once.request,
    }
    build = placement.place(store, template)

    def attempt(graph: str | None) -> Row:
        return store.registry.write(
            _OPEN,
            new=new,
            graph=graph,
            reuse=reuse,
            throwaway=throwaways.is_throwaway(whose["owner"]),
            from_pool=imported is None,
            shard=build.shard if build else None,
            awake=config.max_awake,
            per_visitor=config.sandboxes_per_visitor,
            per_address=config.sandboxes_per_address,
            in_all=config.max_sandboxes,
            idle_ms=min(config.sandbox_idle_seconds, config.sandbox_max_seconds) * 1000,
            total_ms=config.sandbox_max_seconds * 1000,
        ).rows[0]

    row = attempt(None)
    if build and row["verdict"] == "needs_graph":
        graph = imported.build() if imported else pool.take(store, build)
        row = attempt(graph.name)
        if row["verdict"] != "opened" and imported:
            graph.delete()
        elif row["verdict"] != "opened":
            pool.offer(store, build, graph, config.pool_size)
    if row["verdict"] not in ("opened", "existing"):
        raise _refusal(config, row["verdict"])
    if row["request"]:
        once.check_same(row["request"])
    return row["id"], row["verdict"] == "opened"


def _refusal(config: Config, verdict: str) -> Refusal:
    if verdict == "full_house":
        return FullHouse()
    if verdict == "dispersed":
        return Forbidden("This tenant's load test has ended.")
    if verdict == "graph_full":
        return GraphFull(
            "The graph database has no memory for another sandbox. Those that are open still work."
        )
    if verdict == "address_quota":
        detail = f"Your network holds its limit of {config.sandboxes_per_address:,} sandboxes."
    else:
        detail = (
            f"You hold the limit of {config.sandboxes_per_visitor} sandboxes. Delete one first."
        )
    return OverQuota(detail, code=verdict, retry_after=60)
