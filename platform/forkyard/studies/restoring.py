"""Returning to an alternative, and who may."""

from collections.abc import Sequence
from itertools import takewhile

from forkyard.classes import orders
from forkyard.core.caller import Caller
from forkyard.errors import Conflict, Forbidden
from forkyard.history.rewinding import replace_graph
from forkyard.sandboxes import alternatives
from forkyard.sandboxes.alternatives import StoredAlternative
from forkyard.sandboxes.permissions import Right, has_right
from forkyard.sandboxes.records import SandboxRecord
from forkyard.sandboxes.rewinder import Rewinder
from forkyard.sandboxes.sandbox import Sandbox, revision_and_digest
from forkyard.settings.layer import sandbox_group
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import Store
from forkyard.studies.states import find
from forkyard.worlds import log
from forkyard.worlds.log import Entry


def restore_alternative(
    caller: Caller, sandbox_id: str, which: str, *, key: str | None = None
) -> SandboxRecord:
    """Make the alternative the present. Like any rewind, this can be undone."""
    store, idempotency = caller.store, IdempotencyKey.of(key, space=f"alternative:{which}")

    def restore(rewinder: Rewinder) -> None:
        if idempotency.key in (sandbox := rewinder.sandbox).swap_keys:
            return
        found = find(sandbox, which)
        _check_orders(store, sandbox, found)
        saved = alternatives.read_log(store, found)
        if not has_right(caller.grant, Right.APPROVE):
            _check_for_agent(rewinder, saved.entries)
        rewinder.return_to(saved.line, saved.entries, idempotency, found.size)

    record, _ = replace_graph(caller, sandbox_id, caller.count_action, restore, Right.WRITE)
    caller.services.dispatcher.notify(sandbox_group(sandbox_id))
    return record


def _check_orders(store: Store, sandbox: Sandbox, alternative: StoredAlternative) -> None:
    """Refuse to go back past an order of the sandbox's class, unless that was undone."""
    if (enrolment := sandbox.enrolment) is None:
        return

    def in_force(given: Sequence[orders.Order]) -> list[orders.Order]:
        return [o for o in orders.in_force(given) if o.is_for(enrolment.seat, sandbox.template.id)]

    given = orders.of_class(store, enrolment.classroom)
    if in_force(given[: alternative.last_order]) != in_force(given):
        raise Conflict(
            f"Your instructor has reset or changed this sandbox since “{alternative.name}” was "
            "saved. You can still compare it, but not return to it.",
            code="saved_before_order",
        )


def _check_for_agent(rewinder: Rewinder, entries: Sequence[Entry]) -> None:
    """An agent neither makes nor takes back a person's decision, and loses nobody's work."""
    sandbox = rewinder.sandbox
    present = log.events(sandbox.graph)
    pairs = zip(present, entries, strict=False)
    shared = len(list(takewhile(lambda pair: _is_same(*pair), pairs)))
    for entry in (*present[shared:], *entries[shared:]):
        if rewinder.writes(entry.statement, entry.version).for_approval:
            raise Forbidden(
                "Returning to it would make or take back a decision, which only a person can do. "
                "You can still compare it.",
                code="needs_a_person",
            )
    _, digest = revision_and_digest(rewinder.store, sandbox)
    if present[shared:] and all(each.digest != digest for each in alternatives.of_sandbox(sandbox)):
        detail = "The sandbox has changes that no alternative holds. Save them first."
        raise Conflict(detail, code="unsaved_changes")


def _is_same(first: Entry, second: Entry) -> bool:
    # An imported log may give any key to any write, so the key alone doesn't tell.
    return all(
        getattr(first, name) == getattr(second, name)
        for name in ("statement", "version", "parameters", "at", "idempotency")
    )
