"""Returning to an alternative. It is a rewind, and takes the same right."""

from collections.abc import Sequence

from forkyard.classes import orders
from forkyard.core.caller import Caller
from forkyard.errors import Conflict
from forkyard.history.rewinding import replace_graph
from forkyard.sandboxes import alternatives
from forkyard.sandboxes.alternatives import StoredAlternative
from forkyard.sandboxes.records import SandboxRecord
from forkyard.sandboxes.rewinder import Rewinder
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import Store
from forkyard.studies.states import find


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
        rewinder.return_to(saved.line, saved.entries, idempotency, found.size)

    return replace_graph(caller, sandbox_id, caller.count_action, restore)[0]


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
