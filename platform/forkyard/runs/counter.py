"""What the desks have in common: one caller, the door, and their rate limits."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from forkyard.core.caller import Caller
from forkyard.errors import NotFound
from forkyard.runs import access, endings, journal
from forkyard.runs.journal import StoredRun
from forkyard.runs.records import DatasetInfo, KeptRecord, SandboxRecord
from forkyard.sandbox.door import NoSuchSandbox, Right
from forkyard.sandbox.line import Kept
from forkyard.sandbox.sandbox import FOREVER, Sandbox, revision_and_digest
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import moment
from forkyard.storage.tenant_lock import tenant_lock

T = TypeVar("T")

_NO_SUCH_RUN = "There is no such run. Its sandbox may have expired or been deleted."


@dataclass(frozen=True)
class Counter(Caller):
    """In every method, `key` is an idempotency key."""

    def sandbox(self, sandbox_id: str) -> SandboxRecord:
        return self._inside(sandbox_id, Right.READ, self._describe)

    def _enter(self, sandbox_id: str, right: Right) -> Sandbox:
        return access.enter(self.services, self.grant, sandbox_id, right)

    def _inside(self, sandbox_id: str, right: Right, work: Callable[[Sandbox], T]) -> T:
        return access.inside(self.services, self.grant, sandbox_id, right, work)

    def _in_turn(self, sandbox_id: str, right: Right, work: Callable[[Sandbox], T]) -> T:
        """For heavy work."""

        def wait_and_work(sandbox: Sandbox) -> T:
            with tenant_lock(self.store, sandbox.owner):
                return work(sandbox)

        return self._inside(sandbox_id, right, wait_and_work)

    def _with_journal(self, sandbox_id: str, right: Right, work: Callable[[Sandbox], T]) -> T:
        return access.inside(self.services, self.grant, sandbox_id, right, work, reads_journal=True)

    def _with_run(self, run_id: str, right: Right, work: Callable[[Sandbox, StoredRun], T]) -> T:
        def find_and_work(sandbox: Sandbox) -> T:
            if (run := journal.find(self.store, run_id)) is None:
                raise NotFound(_NO_SUCH_RUN)
            return work(sandbox, endings.settled(self.services, run))

        try:
            return self._with_journal(journal.sandbox_id_of(run_id), right, find_and_work)
        except NoSuchSandbox:
            raise NotFound(_NO_SUCH_RUN) from None

    def _describe(self, sandbox: Sandbox) -> SandboxRecord:
        return self._record(sandbox, *revision_and_digest(self.store, sandbox))

    def _record(self, sandbox: Sandbox, revision: int, digest: str) -> SandboxRecord:
        return SandboxRecord(
            id=sandbox.id,
            name=sandbox.name,
            scenario=sandbox.template.scenario,
            dataset=sandbox.template.dataset,
            version=sandbox.template.id,
            about=DatasetInfo.of(sandbox.template),
            revision=revision,
            digest=digest,
            created_at=moment(sandbox.created_at),
            expires_at=moment(min(sandbox.expires_at, FOREVER)),
            final_expires_at=moment(min(sandbox.ends_at, FOREVER)),
            idle_seconds=sandbox.idle_ms // 1000,
            kept_with=("class" if sandbox.seating else "account") if sandbox.lasting else None,
            events=revision - sandbox.base,
            hibernating=sandbox.bundle is not None,
            imported=sandbox.imported,
            seat_id=sandbox.seating.seat if sandbox.seating else None,
            class_id=sandbox.seating.classroom if sandbox.seating else None,
            watching=sandbox.watching,
            undo_seconds=self.store.config.undo_seconds,
            undo=_kept(sandbox.undoable) if sandbox.undoable else None,
            kept=[_kept(each) for each in sandbox.kept],
        )


def key_for_request(key: str | None, name: str, arguments: dict[str, Any]) -> IdempotencyKey:
    return IdempotencyKey.of(key, name, json.dumps(arguments, sort_keys=True))


def _kept(kept: Kept) -> KeptRecord:
    return KeptRecord(
        revision=kept.revision,
        events=kept.length,
        replaced_by=kept.reason,
        replaced_at=moment(kept.kept_at),
        kept_until=moment(kept.until),
    )
