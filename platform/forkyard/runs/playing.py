"""Plays one run in a fresh sandbox, for the commands that need one. The site's workers run it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from forkyard.access import grants
from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.errors import Refusal
from forkyard.runs.feed import Feed, Message
from forkyard.runs.operations import get_run, start_run
from forkyard.runs.records import Mode, RunRecord
from forkyard.sandboxes.operations import delete_sandbox, open_sandbox
from forkyard.terminal import report

POLL_SECONDS = 0.05


@contextmanager
def fresh_sandbox(
    services: Services, scenario: str, dataset: str | None
) -> Iterator[tuple[Caller, str]]:
    """A new visitor and their sandbox, both removed afterwards."""
    caller = Caller(services, grants.new_visitor(services.store))
    sandbox, _ = open_sandbox(caller, scenario, dataset)
    try:
        yield caller, sandbox.id
    finally:
        with suppress(Refusal):
            delete_sandbox(caller, sandbox.id)
            grants.revoke(services.store, caller.grant)


def run_to_end(
    caller: Caller,
    sandbox_id: str,
    procedure: str | None,
    arguments: Any,
    *,
    narrate: bool,
    mode: Mode = "scripted",
    question: str | None = None,
) -> RunRecord:
    run = start_run(caller, sandbox_id, procedure, arguments, mode=mode, question=question)
    feed = Feed(run.id)
    while not feed.over:
        time.sleep(POLL_SECONDS)
        for message in feed.poll(caller):
            if narrate:
                _narrate(message)
    return get_run(caller, run.id)


def _narrate(message: Message) -> None:
    if message["type"] == "run.waiting":
        report(f"Number {message['place']} in the queue")
    elif message["type"] == "step.ended":
        step = message["step"]
        said = step["answer"]["summary"] if step["answer"] else step["reason"] or step["state"]
        report(f"{step['number']:>2}. {step['title']}: {said}", "none")
