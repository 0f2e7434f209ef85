"""The console, through the door."""

from functools import partial
from typing import Any

from forkyard.kit.answers import Answer
from forkyard.kit.models import parse
from forkyard.runs import access, console, own
from forkyard.runs.agents import calls
from forkyard.runs.console.records import Cypher, Rows, Schema
from forkyard.runs.counter import Counter
from forkyard.sandbox.door import Right


class ConsoleDesk(Counter):
    def query(self, sandbox_id: str, arguments: Any) -> Answer[Rows]:
        entered = self._enter(sandbox_id, Right.READ)
        asked = parse(Cypher, arguments)
        read = partial(console.query, self.store, self.services.scenario_of(entered), asked=asked)
        ask = calls.seen(self.services, self.grant, own.QUERY, asked, read)
        self.count_action(entered.actions_per_minute)
        return access.inside(
            self.services, self.grant, sandbox_id, Right.READ, ask, entered=entered
        )

    def schema(self, sandbox_id: str) -> Schema:
        entered = self._enter(sandbox_id, Right.READ)
        read = partial(console.describe, self.store, self.services.scenario_of(entered))
        self.count_action(entered.actions_per_minute)
        return access.inside(
            self.services, self.grant, sandbox_id, Right.READ, read, entered=entered
        )
