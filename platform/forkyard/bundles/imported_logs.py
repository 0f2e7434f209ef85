"""Checks the logs of an untrusted bundle: the sandbox's own, and those of its alternatives."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from pydantic import BaseModel

from forkyard.bundles.format import Bundle, BundledAlternative, BundledEvent, Damaged
from forkyard.errors import Refusal, TooLarge
from forkyard.kit.models import dump, parse
from forkyard.kit.scenario import Scenario
from forkyard.sandboxes import alternatives
from forkyard.sandboxes.alternatives import SavedLog, StoredAlternative
from forkyard.sandboxes.records import IMPORTED
from forkyard.storage.store import Store, new_id
from forkyard.worlds import log
from forkyard.worlds.digest import digest
from forkyard.worlds.replay import ReplayFailed, past_world
from forkyard.worlds.templates import Template


class CheckedAlternative(NamedTuple):
    bundled: BundledAlternative
    log: SavedLog
    content: bytes


def checked_events(
    store: Store, scenario: Scenario, events: Sequence[BundledEvent], part: str = "event"
) -> list[BundledEvent]:
    config = store.config
    size = sum(len(log.stored_form(event.parameters)) for event in events)
    if len(events) > config.events_per_sandbox or size > config.log_bytes:
        raise TooLarge(
            f"A log may hold {config.events_per_sandbox:,} writes and {config.log_bytes:,} bytes.",
            code="bundle_too_large",
        )
    checked = []
    for number, event in enumerate(events, start=1):
        with reported_as_damage(f"{part} {number}"):
            write = scenario.write(event.statement, event.version)
            parameters = shaped(write.parameters, event.parameters)
        actor = (IMPORTED + event.actor.removeprefix(IMPORTED))[:200]
        checked.append(event.model_copy(update={"parameters": parameters, "actor": actor}))
    return checked


def checked_alternatives(
    store: Store, scenario: Scenario, bundle: Bundle
) -> list[CheckedAlternative]:
    config, given = store.config, bundle.alternatives
    too_large = TooLarge(
        f"A sandbox may have {config.alternatives_per_sandbox:,} alternatives, whose logs take "
        f"{config.alternatives_bytes:,} bytes together.",
        code="bundle_too_large",
    )
    if len(given) > config.alternatives_per_sandbox:
        raise too_large
    if len({each.name.casefold() for each in given}) < len(given):
        raise Damaged("two alternatives have one name.")
    checked, room = [], config.alternatives_bytes
    for number, each in enumerate(given, start=1):
        if each.name.casefold() in alternatives.BUILT_IN:
            raise Damaged(f"alternative {number} is named like a state that every sandbox has.")
        if each.line.base + len(each.events) > bundle.revision:
            raise Damaged(f"alternative {number} speaks of a revision later than the log's last.")
        events = checked_events(store, scenario, each.events, f"alternative {number}, event")
        saved = SavedLog.of(each.line, [event.entry for event in events])
        if (room := room - saved.size) < 0:
            raise too_large
        checked.append(CheckedAlternative(each, saved, saved.encode()))
    return checked


def verify_alternatives(
    store: Store, scenario: Scenario, template: Template, checked: Sequence[CheckedAlternative]
) -> None:
    for number, each in enumerate(checked, start=1):
        try:
            with past_world(store, template, scenario.write, each.log.entries) as graph:
                world, _ = digest(graph)
        except ReplayFailed as error:
            raise Damaged(f"alternative {number}: {error}") from error
        if world != each.bundled.digest:
            raise Damaged(f"the events of alternative {number} don't make the world it names.")


def store_alternative(store: Store, checked: CheckedAlternative) -> StoredAlternative:
    return StoredAlternative(
        **checked.bundled.model_dump(include={"name", "saved_at", "saved_by", "digest"}),
        id=new_id(),
        events=len(checked.log.entries),
        file=store.files.save(alternatives.new_file_name(), checked.content),
        file_bytes=len(checked.content),
        size=checked.log.size,
        imported=True,
    )


def shaped(model: type[BaseModel], value: Any) -> dict[str, Any]:
    return dump(parse(model, value))


@contextmanager
def reported_as_damage(part: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refusal.status >= 500:
            raise
        raise Damaged(f"{part}: {refusal.detail}") from None
    except (LookupError, ValueError) as error:
        raise Damaged(f"{part}: {str(error)[:300]}") from None
