"""Creates a sandbox. One atomic statement checks the quotas, takes a pooled copy and stores it."""

from collections.abc import Callable
from dataclasses import dataclass

from forkyard.access import controls
from forkyard.access.grants import ACCOUNT_PREFIX, Grant
from forkyard.access.load_test_tenants import is_load_test_tenant, limits_for
from forkyard.errors import Forbidden, OverQuota, Refusal
from forkyard.graph.errors import GraphFull
from forkyard.graph.statement import Row, Statement
from forkyard.sandboxes import alternatives, capacity, placement, pool, retention, usage
from forkyard.sandboxes.alternatives import StoredAlternative
from forkyard.sandboxes.branch import Branch
from forkyard.sandboxes.sandbox import FOREVER
from forkyard.sandboxes.usage import QuotaScope, StorageFull
from forkyard.settings.config import Config
from forkyard.storage import file_holds
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import Store, new_id
from forkyard.worlds.templates import Template

_OPEN = Statement(
    "sandboxes.open",
    """
    CALL db.meta.stats() YIELD labels
    WITH labels, coalesce(labels.Throwaway, 0) AS load_tests
    WITH timestamp() AS now, coalesce(labels.Awake, 0) - load_tests AS awake,
      coalesce(labels.Sandbox, 0) - coalesce(labels.Dormant, 0) - load_tests AS total
    OPTIONAL MATCH (mine:Sandbox {owner: $new.owner}) WHERE mine.expires_at + 0 > now
    WITH now, total, awake, mine ORDER BY mine.created_at DESC
    WITH now, total, awake, collect(mine) AS held
    CALL {
      CALL {
        MATCH (s:Sandbox {address: $address}) RETURN s
        UNION ALL MATCH (s:Sandbox {classroom: $classroom}) RETURN s
      }
      RETURN count(CASE WHEN NOT s:Dormant THEN 1 END) AS ours, count(s.graph) AS ours_awake
    }
    CALL {
      MATCH (p:Spare {template: $new.template})
      WITH p WHERE $from_pool AND coalesce(p.shard, '') = $shard
      RETURN collect(p)[0] AS spare
    }
    CALL { MATCH (g:Grant {owner: $new.owner}) RETURN collect(g) AS grants }
    WITH now, held, ours, ours_awake, total, awake, spare, grants,
      [s IN held WHERE s.key = $new.key][0] AS repeated,
      [s IN held WHERE $reuse AND s.scenario = $new.scenario AND s.dataset = $new.dataset][0]
        AS reused,
      coalesce($graph, spare.graph) AS graph
    WITH now, spare, graph, repeated, reused, grants, CASE
      WHEN repeated IS NOT NULL OR reused IS NOT NULL THEN 'existing'
      WHEN $needs_grant AND size(grants) = 0 THEN 'owner_gone'
      WHEN size(held) >= $per_owner THEN 'visitor_quota'
      WHEN ours >= $per_address THEN 'address_quota'
      WHEN total >= $in_all OR awake >= $awake THEN 'full_house'
      WHEN ours >= $always AND ours >= $share * (ours + $in_all - total) THEN 'share_taken'
      WHEN ours_awake >= $always AND ours_awake >= $share * (ours_awake + $awake - awake)
        THEN 'share_taken'
      WHEN $shard IS NULL THEN 'no_room'
      WHEN graph IS NULL AND $bundle IS NULL THEN 'needs_graph'
      ELSE 'opened' END AS verdict
    FOREACH (_ IN CASE WHEN verdict = 'opened' THEN [1] ELSE [] END |
      CREATE (s:Sandbox {graph: graph, bundle: $bundle, created_at: now, used_at: now,
                         expires_at: now + $idle_ms, ends_at: now + $total_ms})
      SET s += $new
      FOREACH (__ IN CASE WHEN $bundle IS NULL THEN [1] ELSE [] END | SET s:Awake)
      FOREACH (__ IN CASE WHEN $for_load_test THEN [1] ELSE [] END | SET s:Throwaway))
    FOREACH (g IN CASE WHEN verdict = 'opened' THEN grants ELSE [] END | REMOVE g:Unused)
    FOREACH (taken IN CASE WHEN verdict = 'opened' AND $graph IS NULL AND spare IS NOT NULL
                           THEN [spare] ELSE [] END | DELETE taken)
    RETURN verdict, coalesce(repeated.id, reused.id, $new.id) AS id, repeated.request AS request
    """,
)


@dataclass(frozen=True)
class ImportedStart:
    """A start from a bundle. The sandbox is created hibernating, so it is never half made."""

    branch: Branch
    length: int
    digest: str
    size: int
    file_bytes: int
    """Of its alternatives, which count toward the quotas and not toward the engine's memory."""
    save: Callable[[], tuple[str, list[StoredAlternative]]]
    """Checks and stores its bundle and its alternatives, once the quotas are known to allow it."""


def create_sandbox(
    store: Store,
    grant: Grant,
    template: Template,
    *,
    address: str,
    key: str | None = None,
    reuse: bool = False,
    imported: ImportedStart | None = None,
    sandbox_id: str | None = None,
) -> tuple[str, bool]:
    """Returns the sandbox's id, and whether it is new.

    With `reuse`, the owner's latest sandbox of this dataset is returned if there is one.
    """
    if grant.sandbox is not None:
        raise Forbidden("This token is for one sandbox, and can't open another.")
    idempotency = IdempotencyKey.of(
        key, template.scenario, template.dataset, imported.digest if imported else ""
    )
    new = {"id": sandbox_id or new_id(), "owner": grant.owner, "address": address}
    config = limits_for(grant.owner, limits_if_open(store))
    if is_load_test_tenant(grant.owner):
        new["address"] = grant.owner
    return admit(store, config, template, new, idempotency, reuse, imported)


def limits_if_open(store: Store) -> Config:
    site = controls.read(store)
    site.require_open()
    return site.config


def admit(
    store: Store,
    config: Config,
    template: Template,
    whose: Row,
    idempotency: IdempotencyKey,
    reuse: bool,
    imported: ImportedStart | None,
) -> tuple[str, bool]:
    """Create a sandbox with the properties in `whose`, within the quotas of `config`."""
    scope = QuotaScope(whose["owner"], whose["address"], whose.get("classroom"))
    branch, size = (imported.branch, imported.size) if imported else (Branch(), 0)
    new = whose | {
        "scenario": template.scenario,
        "dataset": template.dataset,
        "template": template.id,
        "line": branch.model_dump_json(),
        "digest": imported.digest if imported else template.digest,
        "digest_revision": branch.base + imported.length if imported else 0,
        "imported": imported is not None,
        "world_bytes": size,
        "graph_bytes": template.large_bytes or None,
        "key": idempotency.key,
        "request": idempotency.request,
    }
    if scope.classroom or scope.owner.startswith(ACCOUNT_PREFIX):
        new |= {"lasting": True, "expires_at": FOREVER, "ends_at": FOREVER}
    # This is raised only after the statement, so that a repeated request still gets its sandbox.
    no_room = _lack_of_room(store, scope, template, size, imported.file_bytes if imported else 0)
    build = None if no_room else placement.place(store, template)

    def attempt(graph: str | None = None, bundle: str | None = None) -> Row:
        return store.registry.write(
            _OPEN,
            new=new,
            graph=graph,
            bundle=bundle,
            reuse=reuse,
            from_pool=imported is None,
            shard=build.shard if build else None,
            **_quotas(config, scope),
        ).rows[0]

    row = attempt()
    if imported and row["verdict"] == "needs_graph":
        bundle, saved = imported.save()
        new |= alternatives.properties_for(saved)
        row = attempt(bundle=bundle)
        if row["verdict"] != "opened":
            file_holds.release(store, files=[bundle, *(each.file for each in saved)])
    elif build and row["verdict"] == "needs_graph":
        row = attempt((graph := pool.take(store, build)).name)
        if row["verdict"] != "opened":
            pool.offer(store, build, graph, pool.usual_size(config.pool_size, template))
    if row["verdict"] == "no_room":
        raise no_room or capacity.NoMemory
    if row["verdict"] not in ("opened", "existing"):
        raise _refusal(config, scope, row["verdict"])
    if row["request"]:
        idempotency.check_same(row["request"])
    return row["id"], row["verdict"] == "opened"


def _lack_of_room(
    store: Store, scope: QuotaScope, template: Template, size: int, file_bytes: int
) -> Refusal | None:
    try:
        usage.require_room(store, scope, size + file_bytes + template.large_bytes)
        graph = template.large_bytes * capacity.MEMORY_PER_DUMP_BYTE
        capacity.require_memory(store, scope, size + graph)
    except (StorageFull, GraphFull) as refusal:
        return refusal
    return None


def _quotas(config: Config, scope: QuotaScope) -> Row:
    for_load_test = is_load_test_tenant(scope.owner)
    return {
        "address": "none" if scope.classroom else scope.address,
        "classroom": scope.classroom or "none",
        "for_load_test": for_load_test,
        # Nothing would ever delete a sandbox that opened just after its account had gone.
        "needs_grant": for_load_test or scope.owner.startswith(ACCOUNT_PREFIX),
        "awake": config.max_awake,
        "per_owner": retention.sandbox_limit(config, scope.owner),
        "per_address": config.sandboxes_per_address,
        "in_all": config.max_sandboxes,
        "share": config.share_percent / 100,
        "always": capacity.count_always_allowed(config, scope),
        "idle_ms": min(config.sandbox_idle_seconds, config.sandbox_max_seconds) * 1000,
        "total_ms": config.sandbox_max_seconds * 1000,
    }


def _refusal(config: Config, scope: QuotaScope, verdict: str) -> Refusal:
    if verdict == "full_house":
        return capacity.SiteFull()
    if verdict == "share_taken":
        return capacity.ShareTaken(scope)
    if verdict == "owner_gone":
        ended = "tenant's load test" if is_load_test_tenant(scope.owner) else "session"
        return Forbidden(f"This {ended} has ended.")
    if verdict == "address_quota":
        detail = f"Your network holds its limit of {config.sandboxes_per_address:,} sandboxes."
    else:
        most = retention.sandbox_limit(config, scope.owner)
        detail = f"You hold the limit of {most} sandboxes. Delete one first."
    return OverQuota(detail, code=verdict, retry_after=60)
