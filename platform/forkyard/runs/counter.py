"""What the desks have in common: one caller, the door, and their rate limits."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from forkyard.core.caller import Caller
from forkyard.errors import NotFound
from forkyard.runs import endings, journal
from forkyard.runs.journal import StoredRun
from forkyard.sandboxes.entering import with_sandbox
from forkyard.sandboxes.permissions import NoSuchSandbox, Right
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.idempotency import IdempotencyKey

T = TypeVar("T")

_NO_SUCH_RUN = "There is no such run. Its sandbox may have expired or been deleted."


@dataclass(frozen=True)
class Counter(Caller):
    """In every method, `key` is an idempotency key."""

    def _with_run(self, run_id: str, right: Right, work: Callable[[Sandbox, StoredRun], T]) -> T:
        def find_and_work(sandbox: Sandbox) -> T:
            if (run := journal.find(self.store, run_id)) is None:
                raise NotFound(_NO_SUCH_RUN)
            return work(sandbox, endings.settled(self.services, run))

        try:
            return with_sandbox(
                self, journal.sandbox_id_of(run_id), right, find_and_work, reads_journal=True
            )
        except NoSuchSandbox:
            raise NotFound(_NO_SUCH_RUN) from None


def key_for_request(key: str | None, name: str, arguments: dict[str, Any]) -> IdempotencyKey:
    return IdempotencyKey.of(key, name, json.dumps(arguments, sort_keys=True))
