"""One run from the command line, through the same desk and workers as the site's."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from forkyard.access import grants
from forkyard.cli.output import report
from forkyard.core.services import Services
from forkyard.errors import Refusal
from forkyard.runs.desk import Desk
from forkyard.runs.feed import Feed, Message
from forkyard.runs.operations import get_run, start_run
from forkyard.runs.records import Mode, RunRecord
from forkyard.sandboxes.operations import delete_sandbox, open_sandbox

POLL_SECONDS = 0.05


@contextmanager
def fresh_sandbox(
    services: Services, scenario: str, dataset: str | None
) -> Iterator[tuple[Desk, str]]:
    """A new visitor and their sandbox, both removed afterwards."""
    desk = Desk(services, grants.new_visitor(services.store))
    sandbox, _ = open_sandbox(desk, scenario, dataset)
    try:
        yield desk, sandbox.id
    finally:
        with suppress(Refusal):
            delete_sandbox(desk, sandbox.id)
            grants.revoke(services.store, desk.grant)


def run_to_end(
    desk: Desk,
    sandbox_id: str,
    procedure: str | None,
    arguments: Any,
    *,
    narrate: bool,
    mode: Mode = "scripted",
    question: str | None = None,
) -> RunRecord:
    feed = Feed(start_run(desk, sandbox_id, procedure, arguments, mode=mode, question=question).id)
    while not feed.over:
        time.sleep(POLL_SECONDS)
        for message in feed.poll(desk):
            if narrate:
                _narrate(message)
    return get_run(desk, feed.run_id)


def _narrate(message: Message) -> None:
    if message["type"] == "run.waiting":
        report(f"Number {message['place']} in the queue")
    elif message["type"] == "step.ended":
        step = message["step"]
        said = step["answer"]["summary"] if step["answer"] else step["reason"] or step["state"]
        report(f"{step['number']:>2}. {step['title']}: {said}", "none")
