"""Applies a class's orders to one sandbox. Each step is safe to repeat, even concurrently."""

import json
from collections.abc import Sequence

from forkyard.classes import orders
from forkyard.classes.orders import Order
from forkyard.core.services import Services
from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.kit.models import parse
from forkyard.runs.tool_execution import Invocation, execute
from forkyard.sandboxes.permissions import as_worker
from forkyard.sandboxes.rewinder import Rewinder, Start
from forkyard.sandboxes.sandbox import Enrolment, Sandbox
from forkyard.storage import downtime
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.locks import best_effort_lock
from forkyard.storage.store import Store
from forkyard.worlds import log

ACTOR = "instructor"
# When a whole class is reset, the last copy waits for all the others.
LOCK_SECONDS = 30
UNDO_MARGIN_MS = 60_000


def apply_next(services: Services, sandbox_id: str) -> None:
    """Apply the next pending order, unless another process has just done so."""
    store = services.store
    with best_effort_lock(store, f"obey:{sandbox_id}", wait=True, seconds=LOCK_SECONDS):
        sandbox = as_worker(store, sandbox_id)
        enrolment = sandbox.enrolment
        if enrolment is None or sandbox.bundle or not sandbox.has_pending_orders:
            return
        given = orders.of_class(store, enrolment.classroom)
        if enrolment.blank:
            _set_up(services, sandbox, enrolment, given[: enrolment.last_order])
        elif order := _next_order(store, sandbox, enrolment, given):
            if _apply(services, sandbox, enrolment, given[: order.number]):
                orders.mark_applied(store, sandbox_id, order.number)
        else:
            orders.mark_applied(store, sandbox_id, max(len(given), enrolment.orders))


def start_of(store: Store, sandbox: Sandbox) -> Start | None:
    """The starting point that a reset of this sandbox returns to. None means the template."""
    if (enrolment := sandbox.enrolment) is None:
        return None
    given = orders.of_class(store, enrolment.classroom)[: enrolment.last_order]
    return orders.start_after(store, given, sandbox.template.id)


def _set_up(
    services: Services, sandbox: Sandbox, enrolment: Enrolment, given: Sequence[Order]
) -> None:
    """A latecomer gets the starting point, and the surprises since everyone was last reset."""
    template, known = sandbox.template.id, None
    if start := orders.start_after(services.store, given, template):
        writes = services.scenario_of(sandbox).write
        for number, entry in enumerate(start.entries, start=1):
            log.replay(sandbox.graph, writes(entry.statement, entry.version), entry, number)
        known = {"digest": start.digest, "digest_revision": len(start.entries)}
    for order in orders.setup_of(given, enrolment.seat, template)[1]:
        _surprise(services, sandbox, order)
    orders.mark_applied(services.store, sandbox.id, enrolment.last_order, known)


def _next_order(
    store: Store, sandbox: Sandbox, enrolment: Enrolment, given: Sequence[Order]
) -> Order | None:
    due = [
        o for o in given[enrolment.last_order :] if o.is_for(enrolment.seat, sandbox.template.id)
    ]
    # After a long absence, whatever came before a reset that can no longer be undone is moot.
    window = store.config.undo_seconds * 1000 + UNDO_MARGIN_MS
    settled_at = downtime.uptime_start(store, store.server.now(), window)
    final = [order for order in orders.in_force(due) if order.replaces and order.at < settled_at]
    return final[-1] if final else next(iter(due), None)


def _apply(
    services: Services, sandbox: Sandbox, enrolment: Enrolment, so_far: Sequence[Order]
) -> bool:
    """Apply the last of these orders. False if that needs another call."""
    store, order = services.store, so_far[-1]
    rewinder = Rewinder(store, sandbox, services.scenario_of(sandbox).write)
    if order.replaces:
        start = orders.start_after(store, so_far, sandbox.template.id)
        rewinder.reset(_idempotency_key(order), start, _key(order))
    elif order.undoes:
        return _undo(services, rewinder, enrolment.seat, so_far)
    else:
        _surprise(services, sandbox, order)
    return True


def _undo(services: Services, rewinder: Rewinder, seat: str, so_far: Sequence[Order]) -> bool:
    """Leave the sandbox as if the undone order had never been given."""
    store, sandbox, order = services.store, rewinder.sandbox, so_far[-1]
    template, idempotency = sandbox.template.id, _idempotency_key(order)
    start, surprises = wanted = orders.setup_of(so_far, seat, template)
    replacer = _replacer(so_far, seat, template)
    if idempotency.key in sandbox.swap_keys:
        # Each is in the log at most once, by its key.
        for surprise in surprises:
            _surprise(services, sandbox, surprise)
        return True
    if (
        replacer
        and orders.start_order(so_far[: replacer.number - 1], template) == start
        and rewinder.undo_order(_key(replacer), idempotency)
    ):
        return False
    if wanted == orders.setup_of(so_far[:-1], seat, template):
        return True
    # It came later than what was undone, so it has nothing of its own to go back to.
    rewinder.reset(idempotency, orders.start_after(store, so_far, template), _key(order))
    return False


def _replacer(so_far: Sequence[Order], seat: str, template: str) -> Order | None:
    """The order that replaced what an undo goes back to. None if a later reset stands."""
    mine = [order for order in so_far if order.is_for(seat, template)]
    standing = {order.number for order in orders.in_force(mine)}
    found = so_far[(so_far[-1].undoes or 0) - 1]
    if any(o.replaces and o.number in standing and o.number > found.number for o in mine):
        return None
    # What it replaced may have rested on a reset that has been undone since.
    while True:
        then = orders.in_force([order for order in mine if order.number < found.number])
        base = next((order for order in reversed(then) if order.replaces), None)
        if base is None or base.number in standing:
            return found
        found = base


def _surprise(services: Services, sandbox: Sandbox, order: Order) -> None:
    assert order.tool is not None
    assert order.arguments is not None
    scenario = services.scenario_of(sandbox)
    try:
        tool = scenario.tool(order.tool)
        arguments = parse(tool.arguments, json.loads(order.arguments))
        invocation = Invocation(ACTOR, _idempotency_key(order))
        execute(services, sandbox, tool, arguments, invocation)
    except log.Frozen:
        raise
    except (BadInput, Conflict, NotFound):
        # A sandbox that it doesn't fit, or whose log is full, goes without and stays usable.
        return


def _key(order: Order) -> str:
    return orders.key_of(order.classroom, order.number)


def _idempotency_key(order: Order) -> IdempotencyKey:
    return IdempotencyKey.of(_key(order), space="order")
