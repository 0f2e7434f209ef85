"""The world after some events, to mark on. All Cypher runs in a disposable engine."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from forkyard.assignments.spec import ToolFigure
from forkyard.assignments.wording import filled
from forkyard.classes import orders
from forkyard.core.services import Services
from forkyard.errors import BadInput
from forkyard.graph.images import MAX_IMAGE_BYTES, Image
from forkyard.graph.parameters import as_header
from forkyard.isolated.queries import Outcome, Session, isolated_session
from forkyard.isolated.slots import slot_for
from forkyard.kit.exercises import Exercise, Grade
from forkyard.kit.models import dump, parse
from forkyard.kit.scenario import Scenario
from forkyard.kit.world import Call, Reader
from forkyard.recent import Recent
from forkyard.runs.tool_execution import execute_in_past
from forkyard.settings.config import MEBIBYTE
from forkyard.storage.store import hashed
from forkyard.worlds import forks
from forkyard.worlds.log import Entry
from forkyard.worlds.replay import past_world, replay
from forkyard.worlds.templates import Template

MAX_ROWS = 10_000
WAIT_SECONDS = 300
_LIMITS = {"console_rows": MAX_ROWS, "console_bytes": 8 * MEBIBYTE}

_small_images, _large_images = Recent[Image](16), Recent[Image](2)


class NoFigure(BadInput):
    """A tool has no answer in this world. That may be the learner's doing."""


@dataclass
class World:
    services: Services
    template: Template
    entries: Sequence[Entry]
    _stack: ExitStack
    _session: Session | None = None

    @property
    def scenario(self) -> Scenario:
        return self.services.catalog[self.template.scenario]

    @property
    def session(self) -> Session:
        """It starts when first needed, and keeps what is written in it."""
        if self._session is None:
            config = self.services.store.config.model_copy(update=_LIMITS)
            self._session = self._stack.enter_context(isolated_session(config, self._image()))
        return self._session

    def query(self, cypher: str, values: Mapping[str, Any]) -> Outcome:
        return self.session.read(with_parameters(cypher, values))

    def change(self, cypher: str, values: Mapping[str, Any]) -> None:
        self.session.write(with_parameters(cypher, values))

    def figure(self, figure: ToolFigure, values: Mapping[str, Any]) -> Any:
        tool = self.scenario.tool(figure.tool)
        arguments = parse(tool.arguments, filled(figure.arguments, values))
        try:
            answer = execute_in_past(self.services, self.template, self.entries, tool, arguments, 0)
        except BadInput as refusal:
            raise NoFigure(refusal.detail) from None
        if answer.shape in ("not_in_graph", "unknown_name"):
            raise NoFigure(answer.summary)
        found = dump(answer)["data"]
        for part in figure.field.split("."):
            if isinstance(found, list) and part.isdecimal():
                found = found[int(part)] if int(part) < len(found) else None
            elif isinstance(found, dict) and part in found:
                found = found[part]
            elif found is not None:
                raise BadInput(f"The data of {tool.name} has no {figure.field}.")
        return len(found) if isinstance(found, list) else found

    def grade(self, exercise: Exercise[Any], response: Mapping[str, Any]) -> Grade:
        store, parsed = self.services.store, parse(exercise.response, response)
        with past_world(store, self.template, self.scenario.write, self.entries) as graph:
            return exercise.grade(Reader(Call(self.template, store), graph, "past"), parsed)

    def _image(self) -> Image:
        key = self.template.graph.name, identify(self.entries)
        if (image := _small_images.get(key) or _large_images.get(key)) is None:
            with forks.of_template(self.services.store, self.template) as (fork, _):
                replay(fork, self.scenario.write, self.entries)
                image = Image.of(fork)
            (_large_images if len(image.content) > MAX_IMAGE_BYTES else _small_images).put(
                key, image
            )
        return image


@contextmanager
def world_after(
    services: Services, template: Template, entries: Sequence[Entry]
) -> Iterator[World]:
    with ExitStack() as stack:
        yield World(services, template, entries, stack)


@contextmanager
def turn_to_mark(services: Services, owner: str) -> Iterator[None]:
    """Marking has a queue of its own, so that a deadline neither fails nor holds up the console."""
    with slot_for(services.store, owner, "marking", WAIT_SECONDS):
        yield


def identify(entries: Sequence[Entry]) -> str:
    return hashed(*(f"{each.idempotency.key} {each.at}" for each in entries))


def class_start(services: Services, class_id: str, template: Template) -> Sequence[Entry]:
    start = orders.start_after(
        services.store, orders.of_class(services.store, class_id), template.id
    )
    return start.entries if start else []


def with_parameters(cypher: str, values: Mapping[str, Any]) -> str:
    used = {name: value for name, value in values.items() if f"${name}" in cypher}
    if not used:
        return cypher
    return as_header(used) + re.sub(r"^CYPHER\s", "", cypher, flags=re.I)
