"""Issues orders to a class: resets, undos, starting points and surprises.

In every function, `key` is the request's idempotency key.
"""

import json
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from pydantic import BaseModel

from forkyard.classes import apply_orders, classes, orders, seats, teams
from forkyard.classes.orders import Kind, Order
from forkyard.classes.records import Notice, OrderRecord
from forkyard.classes.staff_operations import notify_class
from forkyard.classes.tasks import world_in
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import BadInput, Conflict
from forkyard.kit.models import dump, parse
from forkyard.kit.scenario import Scenario, no_such
from forkyard.runs import lifecycle
from forkyard.runs.tool_execution import rehearse
from forkyard.sandboxes import undo_store
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.opening import create_sandbox
from forkyard.sandboxes.operations import get_sandbox
from forkyard.sandboxes.permissions import Right
from forkyard.sandboxes.records import SandboxRecord, event_record
from forkyard.sandboxes.sandbox import Sandbox, revision_and_digest
from forkyard.storage import downtime
from forkyard.storage.idempotency import IdempotencyKey
from forkyard.storage.store import Store, moment
from forkyard.worlds import log
from forkyard.worlds.log import Entry, Event
from forkyard.worlds.templates import Template

EVENTS_NAMED = 3
MAX_SUMMARY_LENGTH = 400

_WHY_CANCELLED = {
    "reset": "Your instructor reset the sandbox.",
    "start": "Your instructor set a new starting point.",
    "undo": "Your instructor undid a reset.",
    "surprise": "Your instructor changed the sandbox.",
}


def list_orders(services: Services, class_id: str) -> list[OrderRecord]:
    """The class's orders, newest first."""
    return _records(services.store, class_id, orders.of_class(services.store, class_id))


def reset_class(
    services: Services, class_id: str, seat_ids: Sequence[str] | None, key: str | None
) -> OrderRecord:
    """Reset these seats and teams, or all."""
    chosen = _seats_or_teams(services.store, class_id, seat_ids)
    idempotency = IdempotencyKey.of(key, "reset", json.dumps(chosen))
    return _issue(services, class_id, "reset", idempotency, seats=chosen)


def undo_class_reset(
    services: Services, class_id: str, number: int | None, key: str | None
) -> OrderRecord:
    """Undo the reset or starting point with this number, or the latest."""
    idempotency = IdempotencyKey.of(key, "undo", str(number))
    given = orders.of_class(services.store, class_id)
    if any(order.key == idempotency.key for order in given):
        return _issue(services, class_id, "undo", idempotency)
    undoable = (o.number for o in _records(services.store, class_id, given, number) if o.undo_until)
    if (chosen := next(undoable, None)) is None:
        raise Conflict(
            "There is no such reset to undo. One can be undone once, and for "
            f"{services.store.config.undo_seconds:,} s.",
            code="nothing_to_undo",
        )
    undo_store.hold(services.store, orders.key_of(class_id, chosen))
    undone = given[chosen - 1]
    scope = {"seats": undone.seats, "template": undone.template}
    return _issue(services, class_id, "undo", idempotency, undoes=chosen, **scope)


def open_class_sandbox(
    caller: Caller, class_id: str, world: tuple[str | None, str | None], key: str | None
) -> SandboxRecord:
    """Open the caller's own sandbox on the class's version of a dataset."""
    store, template = caller.store, world_in(caller.services, class_id, *world)
    sandbox_id, _ = create_sandbox(store, caller.grant, template, address=caller.address, key=key)
    return get_sandbox(caller, sandbox_id)


def push_starting_point(
    caller: Caller, class_id: str, sandbox_id: str, message: str | None, key: str | None
) -> OrderRecord:
    """Reset everyone to a copy of this sandbox, and have their own resets return to it."""
    template, entries, digest, summary = read_starting_point(caller, class_id, sandbox_id)
    return _issue(
        caller.services,
        class_id,
        "start",
        IdempotencyKey.of(key, "start", sandbox_id, digest),
        template=template.id,
        digest=digest,
        events=orders.packed(entries),
        summary=summary or None,
        message=message,
    )


def read_starting_point(
    caller: Caller, class_id: str, sandbox_id: str
) -> tuple[Template, list[Entry], str, str]:
    """One of the caller's sandboxes: its template, its events, its digest and a summary."""
    services = caller.services

    def read(sandbox: Sandbox) -> tuple[Sandbox, str, list[Event]]:
        revision, digest = revision_and_digest(services.store, sandbox)
        return sandbox, digest, log.events(sandbox.graph, limit=revision - sandbox.base)

    sandbox, digest, events = with_sandbox(caller, sandbox_id, Right.SHARE, read)
    template = world_in(services, class_id, sandbox.template.scenario, sandbox.template.dataset)
    if template.id != sandbox.template.id:
        raise Conflict(
            "The dataset has changed since this class was made, and the class keeps the "
            "earlier one. Open a sandbox on the class's version, and prepare it there.",
            code="wrong_template",
        )
    summary = describe_events(services.scenario_of(sandbox), events)
    return template, list(map(_as_start_entry, events)), digest, summary


def describe_events(scenario: Scenario, events: Sequence[Event]) -> str:
    said = [event_record(scenario, 0, event).summary for event in events[:EVENTS_NAMED]]
    if len(events) > EVENTS_NAMED:
        said.append(f"and {len(events) - EVENTS_NAMED:,} more")
    return "; ".join(said)


def send_surprise(
    services: Services,
    class_id: str,
    world: tuple[str | None, str | None],
    tool_name: str,
    arguments: Any,
    message: str | None,
    key: str | None,
    seat_ids: Sequence[str] | None = None,
) -> OrderRecord:
    """Call a write tool for these seats and teams, or all. It is tried on a fork first."""
    store = services.store
    template = world_in(services, class_id, *world)
    scenario = services.catalog[template.scenario]
    writers = {tool.name: tool for tool in scenario.tools if tool.kind == "write"}
    if (tool := writers.get(tool_name)) is None:
        raise BadInput(no_such("write tool", tool_name, list(writers)), code="unknown_tool")
    parsed = parse(tool.arguments, arguments)
    start = orders.start_after(store, orders.of_class(store, class_id), template.id)
    answer = rehearse(services, template, start.entries if start else [], tool, parsed)
    if answer.shape in ("unknown_name", "not_in_graph"):
        raise BadInput(answer.summary, code=answer.shape, data=answer.data)
    sent = json.dumps(dump(parsed), sort_keys=True)
    chosen = _seats_or_teams(store, class_id, seat_ids)
    return _issue(
        services,
        class_id,
        "surprise",
        IdempotencyKey.of(key, "surprise", template.id, tool.name, sent, *(chosen or ())),
        seats=chosen,
        template=template.id,
        tool=tool.name,
        arguments=sent,
        summary=_in_words(tool.title, parsed),
        message=message,
    )


def _seats_or_teams(store: Store, class_id: str, ids: Sequence[str] | None) -> list[str] | None:
    if ids is None:
        return None
    if unknown := set(ids) - {*seats.of_class(store, class_id), *teams.names_in(store, class_id)}:
        raise BadInput(f"This class has no seat {min(unknown)[:40]}.", code="unknown_seat")
    return sorted(set(ids))


def _records(
    store: Store, class_id: str, given: Sequence[Order], only: int | None = None
) -> list[OrderRecord]:
    undone, window = {order.undoes for order in given}, store.config.undo_seconds * 1000
    earliest = downtime.uptime_start(store, store.server.now(), window)
    worlds = classes.get(store, class_id).templates
    return [
        OrderRecord(
            **dict(Notice.of(order, worlds)),
            seats=order.seats,
            undoes=order.undoes,
            undone=order.number in undone,
            undo_until=moment(downtime.extended(store, order.at, order.at + window))
            if order.replaces and order.number not in undone and earliest < order.at
            else None,
        )
        for order in reversed(given)
        if only in (None, order.number)
    ]


def _issue(
    services: Services, class_id: str, kind: Kind, idempotency: IdempotencyKey, **about: Any
) -> OrderRecord:
    number = orders.place(services.store, class_id, kind, idempotency, **about)
    notify_class(services, class_id)
    given = orders.of_class(services.store, class_id)
    _cancel_runs(services, class_id, given[number - 1])
    return _records(services.store, class_id, given, only=number)[0]


def _cancel_runs(services: Services, class_id: str, order: Order) -> None:
    owned = classes.sandboxes(services.store, class_id)
    reached = {row["id"] for row in owned if order.is_for(row["seat"], row["template"])}
    lifecycle.cancel_where(
        services,
        _WHY_CANCELLED[order.kind],
        lambda run: run.sandbox in reached and run.properties["created_at"] <= order.at,
    )


def _in_words(title: str, arguments: BaseModel) -> str:
    """Describe the call, and not its result, which differs between sandboxes."""
    given = arguments.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    said = (f"{name.replace('_', ' ')} {_value(value)}" for name, value in given.items())
    return shorten(": ".join(filter(None, (title, "; ".join(said)))), MAX_SUMMARY_LENGTH) + "."


def _value(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_value, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _as_start_entry(event: Event) -> Entry:
    """The event with a new idempotency key, which can't collide with a learner's."""
    idempotency = IdempotencyKey.of(None, space="start")
    return Entry(
        event.statement, event.version, event.parameters, event.at, idempotency, apply_orders.ACTOR
    )
