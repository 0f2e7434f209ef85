"""What a caller can do with bundles: export, import, record and share."""

import secrets
from contextlib import suppress
from functools import partial

from forkyard.access import grants
from forkyard.access.grants import Grant
from forkyard.bundles import snapshots
from forkyard.bundles.capture import capture_for_export
from forkyard.bundles.format import Bundle, check_size, decode, decode_own
from forkyard.bundles.importing import import_bundle
from forkyard.bundles.records import Recording, Share
from forkyard.core.caller import Caller
from forkyard.errors import Conflict, Forbidden, NotFound, TooLarge, Unauthenticated
from forkyard.runs.entering import with_run
from forkyard.runs.journal import sandbox_id_of
from forkyard.sandboxes import usage
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.permissions import Right, authorise
from forkyard.sandboxes.records import SandboxRecord
from forkyard.storage import file_holds
from forkyard.storage.store import Store, hashed, moment
from forkyard.storage.tenant_lock import tenant_lock


def export_sandbox(caller: Caller, sandbox_id: str) -> bytes:
    """The sandbox with its runs and alternatives, as a file that an import here would accept."""
    enter(caller, sandbox_id, Right.SHARE)
    caller.count_bundle()
    content = bundle_of(caller, sandbox_id)
    try:
        check_size(content, caller.store.config.bundle_bytes)
    except TooLarge as refusal:
        detail = f"This sandbox and all that it holds are too large to export. {refusal.detail}"
        raise Conflict(detail, code=refusal.code) from None
    return content


def bundle_of(caller: Caller, sandbox_id: str) -> bytes:
    read = partial(capture_for_export, caller.store)
    return with_sandbox(caller, sandbox_id, Right.SHARE, read, reads_journal=True).encode()


def import_sandbox(caller: Caller, content: bytes, *, key: str | None = None) -> SandboxRecord:
    caller.count_bundle()
    return _open_from(caller, decode(content, caller.store.config.bundle_bytes), key)


def record_run(caller: Caller, run_id: str) -> Recording:
    view = snapshots.view(caller.services, _snapshot(caller, run_id, Right.READ))
    return Recording(**dict(view), recorded_at=moment(caller.store.server.now()))


def share_run(caller: Caller, run_id: str, *, key: str | None = None) -> Share:
    """A link to the run as it stands now. Nothing done later shows through it."""
    store, sandbox_id = caller.store, sandbox_id_of(run_id)
    key = key and hashed("share", run_id, key)
    sandbox = with_run(caller, run_id, Right.SHARE, lambda sandbox, _: sandbox)
    for earlier in grants.of_sandbox(store, sandbox_id, "share"):
        if earlier.key == key:
            return _share_record(store, earlier)
    if not sandbox.template.is_open_to(caller.grant.owner):
        detail = "This dataset is private to your class, so only its owner can share a run."
        raise Forbidden(detail, code="private_dataset")
    content = _snapshot(caller, run_id, Right.SHARE).encode()
    # Under the lock, so that links made at once can't all pass the same check.
    with tenant_lock(store, sandbox.owner):
        usage.require_room(store, usage.QuotaScope.of(sandbox), len(content))
        name = store.files.save(f"share-{secrets.token_hex(12)}", content)
        try:
            grant = grants.share(store, sandbox_id, run_id, name, len(content), key)
        except (Conflict, NotFound):
            file_holds.release(store, files=[name])
            raise
    if grant.bundle != name:
        file_holds.release(store, files=[name])
    return _share_record(store, grant)


def list_shares(caller: Caller, sandbox_id: str, skip: int, limit: int) -> list[Share]:
    authorise(caller.store, caller.grant, sandbox_id, Right.SHARE)
    found = grants.of_sandbox(caller.store, sandbox_id, "share")[skip : skip + limit]
    return [_share_record(caller.store, each) for each in found]


def revoke_share(caller: Caller, sandbox_id: str, share_id: str) -> None:
    authorise(caller.store, caller.grant, sandbox_id, Right.SHARE)
    for share in grants.of_sandbox(caller.store, sandbox_id, "share"):
        if share.id == share_id and share.bundle:
            grants.revoke_share(caller.store, share)
            file_holds.release(caller.store, files=[share.bundle])
            return
    raise NotFound("This sandbox has no such link.")


def copy_shared_run(caller: Caller, token: str, *, key: str | None = None) -> SandboxRecord:
    """A sandbox of the caller's own, in the state that the link shows."""
    caller.count_bundle()
    return _open_from(caller, shared_bundle(caller.store, token), key)


def _open_from(caller: Caller, bundle: Bundle, key: str | None) -> SandboxRecord:
    sandbox_id = import_bundle(caller, bundle, key)
    caller.services.dispatcher.send_refill()
    return get_sandbox(caller, sandbox_id)


def _snapshot(caller: Caller, run_id: str, right: Right) -> Bundle:
    caller.count_bundle()
    return with_run(caller, run_id, right, partial(snapshots.snapshot, caller.services))


def _share_record(store: Store, grant: Grant) -> Share:
    return Share(
        id=grant.id,
        run_id=grant.run or "",
        token=grants.token_for(store, grant),
        created_at=moment(grant.created_at),
    )


def shared_bundle(store: Store, token: str) -> Bundle:
    """The bundle that a link shows. Reading it neither wakes nor renews its sandbox."""
    with suppress(Unauthenticated, NotFound):
        grant = grants.authenticate(store, token)
        if grant.sandbox and grant.bundle:
            authorise(store, grant, grant.sandbox, Right.SEE_SHARED, renew=False)
            if content := store.files.read(grant.bundle):
                return decode_own(content)
    raise NotFound(
        "This link is incomplete or was revoked, or its sandbox has expired.", code="bad_link"
    )
