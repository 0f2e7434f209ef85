"""A caller's dealings with files and links: bundles, recordings and shares."""

import secrets
from contextlib import suppress
from functools import partial

from forkyard.access import grants
from forkyard.access.grants import Grant
from forkyard.core.caller import Caller
from forkyard.errors import Conflict, Forbidden, NotFound, TooLarge, Unauthenticated
from forkyard.runs.bundles import snapshots
from forkyard.runs.bundles.capture import capture
from forkyard.runs.bundles.format import Bundle, check_size, decode, decode_own
from forkyard.runs.bundles.importing import import_bundle
from forkyard.runs.entering import with_run
from forkyard.runs.journal import sandbox_id_of
from forkyard.runs.records import Recording, Share
from forkyard.sandboxes import permissions, usage
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import SandboxRecord
from forkyard.storage import file_holds
from forkyard.storage.store import Store, hashed, moment
from forkyard.storage.tenant_lock import tenant_lock


class SharingDesk(Caller):
    def export(self, sandbox_id: str) -> bytes:
        """The sandbox with its runs, as a file that an import here would accept."""
        enter(self, sandbox_id, Right.SHARE)
        self.count_bundle()
        content = with_sandbox(
            self, sandbox_id, Right.SHARE, partial(capture, self.store), reads_journal=True
        ).encode()
        try:
            check_size(content, self.store.config.bundle_bytes)
        except TooLarge as refusal:
            detail = f"This sandbox and its runs are too large to export. {refusal.detail}"
            raise Conflict(detail, code=refusal.code) from None
        return content

    def import_(self, content: bytes, *, key: str | None = None) -> SandboxRecord:
        self.count_bundle()
        return self._open_from(decode(content, self.store.config.bundle_bytes), key)

    def recording(self, run_id: str) -> Recording:
        view = snapshots.view(self.services, self._snapshot(run_id, Right.READ))
        return Recording(**dict(view), recorded_at=moment(self.store.server.now()))

    def share(self, run_id: str, *, key: str | None = None) -> Share:
        """A link to the run as it stands now. Nothing done later shows through it."""
        store, sandbox_id = self.store, sandbox_id_of(run_id)
        key = key and hashed("share", run_id, key)
        sandbox = with_run(self, run_id, Right.SHARE, lambda sandbox, _: sandbox)
        for earlier in grants.shares_of(store, sandbox_id):
            if earlier.key == key:
                return self._share_record(earlier)
        if not sandbox.template.is_open_to(self.grant.owner):
            detail = "This dataset is private to your class, so only its owner can share a run."
            raise Forbidden(detail, code="private_dataset")
        content = self._snapshot(run_id, Right.SHARE).encode()
        # In turn, so that links made at once can't all pass the same check.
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
        return self._share_record(grant)

    def shares(self, sandbox_id: str, skip: int, limit: int) -> list[Share]:
        permissions.authorise(self.store, self.grant, sandbox_id, Right.SHARE)
        found = grants.shares_of(self.store, sandbox_id)[skip : skip + limit]
        return [self._share_record(each) for each in found]

    def revoke_share(self, sandbox_id: str, share_id: str) -> None:
        permissions.authorise(self.store, self.grant, sandbox_id, Right.SHARE)
        for share in grants.shares_of(self.store, sandbox_id):
            if share.id == share_id and share.bundle:
                grants.revoke_share(self.store, share)
                file_holds.release(self.store, files=[share.bundle])
                return
        raise NotFound("This sandbox has no such link.")

    def copy_shared(self, token: str, *, key: str | None = None) -> SandboxRecord:
        """A sandbox of the caller's own, in the state that the link shows."""
        self.count_bundle()
        return self._open_from(shared_bundle(self.store, token), key)

    def _open_from(self, bundle: Bundle, key: str | None) -> SandboxRecord:
        sandbox_id = import_bundle(self.services, self.grant, bundle, address=self.address, key=key)
        self.services.dispatcher.send_refill()
        return get_sandbox(self, sandbox_id)

    def _snapshot(self, run_id: str, right: Right) -> Bundle:
        self.count_bundle()
        return with_run(self, run_id, right, partial(snapshots.snapshot, self.services))

    def _share_record(self, grant: Grant) -> Share:
        return Share(
            id=grant.id,
            run_id=grant.run or "",
            token=grants.token_for(self.store, grant),
            created_at=moment(grant.created_at),
        )


def shared_bundle(store: Store, token: str) -> Bundle:
    """What a link shows. Looking neither wakes its sandbox nor keeps it alive."""
    with suppress(Unauthenticated, NotFound):
        grant = grants.authenticate(store, token)
        if grant.sandbox and grant.bundle:
            permissions.authorise(store, grant, grant.sandbox, Right.SEE_SHARED, renew=False)
            if content := store.files.read(grant.bundle):
                return decode_own(content)
    raise NotFound(
        "This link is incomplete or was revoked, or its sandbox has expired.", code="bad_link"
    )
