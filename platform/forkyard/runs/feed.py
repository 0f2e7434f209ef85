"""Turns a run's state in the journal into messages, so that a listener misses nothing."""

from dataclasses import dataclass, field
from typing import Any

from forkyard.core.caller import Caller
from forkyard.kit.models import dump
from forkyard.runs.operations import run_progress
from forkyard.runs.records import UNENDED, Step
from forkyard.runs.transcripts import Talk

Message = dict[str, Any]


@dataclass
class Feed:
    run_id: str
    after: int = 0
    """Steps up to this number are known to the listener already."""
    brief: bool = False
    over: bool = False
    place: int | None = None
    """The run's place in the queue, while it waits."""
    _run_started: bool = False
    _talk: Talk | None = None
    _started: set[int] = field(default_factory=set)
    _ended: set[int] = field(default_factory=set)

    def poll(self, caller: Caller) -> list[Message]:
        """What has happened since the last call."""
        run, stored = run_progress(caller, self.run_id, self.after, self._ended, brief=self.brief)
        messages: list[Message] = []
        if run.place not in (None, self.place):
            messages.append({"type": "run.waiting", "place": run.place})
        self.place = run.place
        if (run.started_at or stored) and not self._run_started:
            self._run_started = True
            messages.append({"type": "run.started"})
        for step in stored:
            messages += self._messages_for(step)
        if run.talk and run.talk != self._talk:
            self._talk = run.talk
            messages.append({"type": "talk", "talk": dump(run.talk)})
        if run.state not in UNENDED:
            self.over = True
            messages.append({"type": "run.ended", "run": dump(run)})
        return messages

    def _messages_for(self, step: Step) -> list[Message]:
        messages = []
        if step.state != "queued" and step.number not in self._started:
            self._started.add(step.number)
            unended = {"state": "running", "answer": None, "reason": None, "duration_ms": None}
            messages.append({"type": "step.started", "step": dump(step.model_copy(update=unended))})
        if step.state not in UNENDED:
            self._ended.add(step.number)
            messages.append({"type": "step.ended", "step": dump(step)})
        return messages
