"""A seat's sandbox carries out its class's orders. Every step is safe to repeat, and to race."""

import json
from collections.abc import Sequence

from forkyard.errors import BadInput, Conflict, NotFound
from forkyard.kit.calls import Caller, call_tool
from forkyard.kit.models import parse
from forkyard.runs.yard import Yard
from forkyard.sandbox import door, downtime, log, orders
from forkyard.sandbox.door import Platform, Right
from forkyard.sandbox.idempotency import Once
from forkyard.sandbox.locks import courtesy_lock
from forkyard.sandbox.orders import Order
from forkyard.sandbox.rewind import Rewinder, Start
from forkyard.sandbox.sandbox import Sandbox, Seating
from forkyard.sandbox.store import Store

ACTOR = "instructor"
# When a whole class is reset, the last copy waits for all the others.
LOCK_SECONDS = 30
UNDO_MARGIN_MS = 60_000


def catch_up(yard: Yard, sandbox_id: str) -> None:
    """Take the next step, unless another process has just done so."""
    store = yard.store
    with courtesy_lock(store, f"obey:{sandbox_id}", wait=True, seconds=LOCK_SECONDS):
        sandbox = door.enter(store, Platform.WORKER, sandbox_id, Right.READ, renew=False)
        seating = sandbox.seating
        if seating is None or sandbox.bundle or not sandbox.behind:
            return
        given = orders.of_class(store, seating.classroom)
        if seating.blank:
            _set_up(yard, sandbox, seating, given[: seating.obeyed])
        elif order := _next_order(store, sandbox, seating, given):
            _obey(yard, sandbox, order, given[: order.number])
            orders.mark_obeyed(store, sandbox_id, order.number)
        else:
            orders.mark_obeyed(store, sandbox_id, max(len(given), seating.orders))


def start_of(store: Store, sandbox: Sandbox) -> Start | None:
    if (seating := sandbox.seating) is None:
        return None
    given = orders.of_class(store, seating.classroom)[: seating.obeyed]
    return orders.start_after(store, given, sandbox.template.id)


def _set_up(yard: Yard, sandbox: Sandbox, seating: Seating, given: Sequence[Order]) -> None:
    """A latecomer gets the starting point, and the surprises since everyone was last reset."""
    template, known = sandbox.template.id, None
    if start := orders.start_after(yard.store, given, template):
        writes = yard.scenario_of(sandbox).write
        for number, entry in enumerate(start.entries, start=1):
            log.replay(sandbox.graph, writes(entry.statement, entry.version), entry, number)
        known = {"digest": start.digest, "digest_revision": len(start.entries)}
    mine = [order for order in orders.in_force(given) if order.is_for(seating.seat, template)]
    since = max((order.number for order in mine if order.replaces), default=0)
    for order in mine:
        if order.number > since:
            _surprise(yard, sandbox, order)
    orders.mark_obeyed(yard.store, sandbox.id, seating.obeyed, known)


def _next_order(
    store: Store, sandbox: Sandbox, seating: Seating, given: Sequence[Order]
) -> Order | None:
    due = [o for o in given[seating.obeyed :] if o.is_for(seating.seat, sandbox.template.id)]
    # After a long absence, whatever came before a reset that can no longer be undone is moot.
    window = store.config.undo_seconds * 1000 + UNDO_MARGIN_MS
    settled_at = downtime.before(store, store.server.now(), window)
    final = [order for order in orders.in_force(due) if order.replaces and order.at < settled_at]
    return final[-1] if final else next(iter(due), None)


def _obey(yard: Yard, sandbox: Sandbox, order: Order, so_far: Sequence[Order]) -> None:
    store, mark = yard.store, orders.mark_of(order.classroom, order.number)
    rewinder = Rewinder(store, sandbox, yard.scenario_of(sandbox).write)
    if order.replaces:
        rewinder.reset(_once(order), orders.start_after(store, so_far, sandbox.template.id), mark)
    elif order.undoes:
        rewinder.undo_order(orders.mark_of(order.classroom, order.undoes), _once(order))
    else:
        _surprise(yard, sandbox, order)


def _surprise(yard: Yard, sandbox: Sandbox, order: Order) -> None:
    assert order.tool is not None
    assert order.arguments is not None
    scenario = yard.scenario_of(sandbox)
    try:
        tool = scenario.tool(order.tool)
        arguments = parse(tool.arguments, json.loads(order.arguments))
        call_tool(yard.store, scenario, sandbox, tool, arguments, Caller(ACTOR, _once(order)))
    except log.Sealed:
        raise
    except (BadInput, Conflict, NotFound):
        # A sandbox that it doesn't fit, or whose log is full, goes without and stays usable.
        return


def _once(order: Order) -> Once:
    return Once.of(orders.mark_of(order.classroom, order.number), space="order")
