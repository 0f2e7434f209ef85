"""The console, through the door."""

from functools import partial
from typing import Any

from forkyard.core.caller import Caller
from forkyard.kit.answers import Answer
from forkyard.kit.models import parse
from forkyard.runs import agent_calls, builtin, console
from forkyard.runs.console.records import Cypher, Rows, Schema
from forkyard.sandboxes.entering import enter, with_sandbox
from forkyard.sandboxes.permissions import Right


class ConsoleDesk(Caller):
    def query(self, sandbox_id: str, arguments: Any) -> Answer[Rows]:
        entered = enter(self, sandbox_id, Right.READ)
        asked = parse(Cypher, arguments)
        read = partial(console.query, self.store, self.services.scenario_of(entered), asked=asked)
        ask = agent_calls.recorded(self.services, self.grant, builtin.QUERY, asked, read)
        self.count_action(entered.actions_per_minute)
        return with_sandbox(self, sandbox_id, Right.READ, ask, entered=entered)

    def schema(self, sandbox_id: str) -> Schema:
        entered = enter(self, sandbox_id, Right.READ)
        read = partial(console.describe, self.store, self.services.scenario_of(entered))
        self.count_action(entered.actions_per_minute)
        return with_sandbox(self, sandbox_id, Right.READ, read, entered=entered)
