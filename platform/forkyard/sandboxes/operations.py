"""What a caller can do with their sandboxes: open, list, read, rename and delete them."""

from contextlib import suppress
from functools import partial

from forkyard.core.caller import Caller
from forkyard.errors import NotFound
from forkyard.graph.errors import GraphFull, GraphMissing
from forkyard.sandboxes import labels, registry, retention
from forkyard.sandboxes.capacity import ShareTaken, SiteFull
from forkyard.sandboxes.entering import SandboxLost, with_sandbox
from forkyard.sandboxes.opening import create_sandbox
from forkyard.sandboxes.permissions import Right, authorise
from forkyard.sandboxes.records import SandboxRecord, sandbox_record
from forkyard.sandboxes.sandbox import Sandbox, revision_and_digest
from forkyard.storage.store import Store
from forkyard.worlds import lessons


def get_sandbox(caller: Caller, sandbox_id: str) -> SandboxRecord:
    return with_sandbox(caller, sandbox_id, Right.READ, partial(_describe, caller.store))


def open_sandbox(
    caller: Caller,
    scenario: str,
    dataset: str | None = None,
    *,
    key: str | None = None,
    reuse: bool = False,
) -> tuple[SandboxRecord, bool]:
    """Open a copy of a dataset. Returns the sandbox, and whether it is new."""
    services = caller.services
    template = services.template(services.catalog[scenario], dataset, caller.grant.owner)
    caller.count_action()
    sandbox_id, new = create_sandbox(
        caller.store, caller.grant, template, address=caller.address, key=key, reuse=reuse
    )
    record = get_sandbox(caller, sandbox_id)
    if new:
        services.dispatcher.send_refill()
    return record, new


def list_sandboxes(caller: Caller, skip: int, limit: int) -> list[SandboxRecord]:
    """List the caller's sandboxes. None is woken or renewed, unless it has pending orders."""
    records = []
    for sandbox_id in registry.owned(caller.store, caller.grant, skip, limit):
        with suppress(NotFound):
            sandbox = authorise(caller.store, caller.grant, sandbox_id, Right.READ, renew=False)
            records.append(_listed(caller, sandbox))
    return records


def rename_sandbox(caller: Caller, sandbox_id: str, name: str | None) -> SandboxRecord:
    """Rename a sandbox without waking it."""
    authorise(caller.store, caller.grant, sandbox_id, Right.MANAGE)
    caller.count_action()
    labels.set_name(caller.store, sandbox_id, name)
    return _listed(caller, authorise(caller.store, caller.grant, sandbox_id, Right.READ))


def delete_sandbox(caller: Caller, sandbox_id: str) -> None:
    sandbox = authorise(caller.store, caller.grant, sandbox_id, Right.DELETE, renew=False)
    caller.services.hooks.delete_sandboxes(caller.services, [sandbox_id])
    with suppress(GraphFull):
        lessons.count_bytes(caller.store, sandbox.owner, sandbox.address)
        retention.keep_within_quota(caller.store, sandbox.owner)


def _listed(caller: Caller, sandbox: Sandbox) -> SandboxRecord:
    with suppress(GraphMissing):
        if not sandbox.has_pending_orders:
            record = _describe(caller.store, sandbox)
            recent = labels.recent(caller.services, sandbox, record.revision)
            return record.model_copy(update={"recent": recent})
    try:
        return get_sandbox(caller, sandbox.id)
    except (SandboxLost, SiteFull, ShareTaken, GraphFull):
        # As it was last known, so that its owner can find it, and reset or delete it.
        return sandbox_record(
            caller.store, sandbox, sandbox.known_digest_revision, sandbox.known_digest
        )


def _describe(store: Store, sandbox: Sandbox) -> SandboxRecord:
    return sandbox_record(store, sandbox, *revision_and_digest(store, sandbox))
