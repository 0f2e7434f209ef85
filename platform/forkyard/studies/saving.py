"""Saving, listing, renaming and deleting a sandbox's alternatives."""

import unicodedata
from collections.abc import Callable

from forkyard.core.caller import Caller
from forkyard.errors import BadInput, Conflict, Refusal
from forkyard.kit.tables.cells import clean
from forkyard.sandboxes import alternatives, usage
from forkyard.sandboxes.alternatives import BUILT_IN, SavedLog, StoredAlternative
from forkyard.sandboxes.entering import ATTEMPTS, SandboxBusy, with_sandbox
from forkyard.sandboxes.permissions import Right, authorise
from forkyard.sandboxes.sandbox import Sandbox, revision_and_digest
from forkyard.settings.config import Config
from forkyard.storage import file_holds
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import new_id
from forkyard.studies.records import Alternative
from forkyard.studies.states import find
from forkyard.worlds import log

Saved = list[StoredAlternative]


def list_alternatives(caller: Caller, sandbox_id: str) -> list[Alternative]:
    """Oldest first. It doesn't wake the sandbox."""
    sandbox = authorise(caller.store, caller.grant, sandbox_id, Right.READ)
    return list(map(Alternative.of, alternatives.of_sandbox(sandbox)))


def save_alternative(
    caller: Caller, sandbox_id: str, name: str, *, key: str | None = None
) -> Alternative:
    store, idempotency = caller.store, IdempotencyKey.of(key, name)

    def save(sandbox: Sandbox) -> StoredAlternative:
        # Read again under the lock, since a request with this key may have just ended.
        current = authorise(store, caller.grant, sandbox_id, Right.WRITE)
        for earlier in alternatives.of_sandbox(current):
            if earlier.key == idempotency.key:
                idempotency.check_same(earlier.request or "")
                return earlier
        caller.count_action(sandbox.actions_per_minute)
        revision, digest = revision_and_digest(store, sandbox)
        saved = SavedLog.of(
            sandbox.branch, log.events(sandbox.graph, limit=revision - sandbox.base)
        )
        content, size = saved.encode(), saved.size
        _check_room(store.config, alternatives.of_sandbox(current), name, size)
        usage.require_room(store, usage.QuotaScope.of(sandbox), len(content))
        new = StoredAlternative(
            id=new_id(),
            name=name,
            digest=digest,
            events=len(saved.entries),
            saved_at=store.server.now(),
            saved_by=caller.grant.actor,
            file=store.files.save(alternatives.new_file_name(), content),
            file_bytes=len(content),
            size=size,
            last_order=sandbox.enrolment.last_order if sandbox.enrolment else 0,
            imported=sandbox.imported,
            key=idempotency.key,
            request=idempotency.request,
        )

        def add(latest: Sandbox) -> Saved:
            _check_room(store.config, others := alternatives.of_sandbox(latest), name, size)
            return [*others, new]

        try:
            _change(caller, sandbox_id, Right.WRITE, add)
        except Refusal as refusal:
            # After an outage the record may name the file. If it doesn't, the reaper deletes it.
            if refusal.status < 500:
                file_holds.release(store, files=[new.file])
            raise
        return new

    return Alternative.of(with_sandbox(caller, sandbox_id, Right.WRITE, save, locked=True))


def rename_alternative(caller: Caller, sandbox_id: str, which: str, name: str) -> Alternative:
    found = find(authorise(caller.store, caller.grant, sandbox_id, Right.MANAGE), which)
    caller.count_action()
    renamed = found.model_copy(update={"name": name})

    def rename(sandbox: Sandbox) -> Saved:
        find(sandbox, found.id)
        saved = alternatives.of_sandbox(sandbox)
        _check_name([each for each in saved if each.id != found.id], name)
        return [renamed if each.id == found.id else each for each in saved]

    _change(caller, sandbox_id, Right.MANAGE, rename)
    return Alternative.of(renamed)


def delete_alternative(caller: Caller, sandbox_id: str, which: str) -> None:
    found = find(authorise(caller.store, caller.grant, sandbox_id, Right.MANAGE), which)
    _change(
        caller,
        sandbox_id,
        Right.MANAGE,
        lambda sandbox: [each for each in alternatives.of_sandbox(sandbox) if each.id != found.id],
    )
    file_holds.release(caller.store, files=[found.file])


def _change(
    caller: Caller, sandbox_id: str, right: Right, change: Callable[[Sandbox], Saved]
) -> None:
    for _ in range(ATTEMPTS):
        sandbox = authorise(caller.store, caller.grant, sandbox_id, right)
        if alternatives.replace(caller.store, sandbox, change(sandbox)):
            return
    raise SandboxBusy


def _check_room(config: Config, others: Saved, name: str, size: int) -> None:
    _check_name(others, name)
    if len(others) >= (most := config.alternatives_per_sandbox):
        detail = f"This sandbox has its limit of {most:,} alternatives. Delete one first."
        raise Conflict(detail, code="too_many_alternatives")
    if (total := size + sum(each.size for each in others)) > (most := config.alternatives_bytes):
        raise Conflict(
            f"With this one, the logs of this sandbox's alternatives would take {total:,} bytes, "
            f"over the limit of {most:,}. Delete one first.",
            code="too_many_alternatives",
        )


def _check_name(others: Saved, name: str) -> None:
    if not _as_read(name):
        raise BadInput("Give it a name that can be seen.")
    if _as_read(name) in map(_as_read, (*BUILT_IN, *BUILT_IN.values())):
        detail = f"“{name}” stands for a state that every sandbox has. Choose another name."
        raise Conflict(detail, code="name_taken")
    if _as_read(name) in (_as_read(each.name) for each in others):
        detail = f"This sandbox has an alternative named “{name}” already. Choose another name."
        raise Conflict(detail, code="name_taken")


def _as_read(name: str) -> str:
    """The same for names that look alike."""
    return unicodedata.normalize("NFKC", clean(name)).casefold()
