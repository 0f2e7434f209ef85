"""Stores what a model says as it streams, with each number traced to the step that has it."""

import re
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from forkyard.core.services import Services
from forkyard.kit.grounding import KnownNumbers, StatedNumber, stated
from forkyard.kit.models import dump
from forkyard.runs import journal
from forkyard.runs.journal import StoredRun
from forkyard.runs.transcripts import Part, Remark, Talk
from forkyard.storage.notifications import run_group
from forkyard.storage.packing import pack, unpack

STREAM_SECONDS = 0.15
MAX_REMARK_LENGTH = 8000
_UNFIT = re.compile("[\0\ud800-\udfff]")


class Source(NamedTuple):
    step: int
    numbers: KnownNumbers


class Transcript:
    def __init__(self, services: Services, run: StoredRun) -> None:
        self._services, self._run_id = services, run.id
        self.talk = Talk.model_validate(unpack(run.properties["talk"]))
        self._summaries: list[Source] = []
        self._data: list[Source] = []
        self._streaming = ""
        self._after_step = 0
        self._stored_at = 0.0

    def add_source(self, step: int, summary: str, shown: Any) -> None:
        """Record what the model was shown of a step. Only that counts as a number's source."""
        self._summaries.insert(0, Source(step, KnownNumbers(summary)))
        self._data.insert(0, Source(step, KnownNumbers(shown)))

    def stream(self, more: str, after_step: int) -> None:
        self._streaming, self._after_step = (self._streaming + more)[:MAX_REMARK_LENGTH], after_step
        # The last word may be half a number.
        whole, _, _ = self._streaming.rpartition(" ")
        if whole.strip() and time.monotonic() - self._stored_at > STREAM_SECONDS:
            self._store(self._remark(whole, after_step, self._summaries + self._data))

    def end_remark(self) -> None:
        text, self._streaming = self._streaming, ""
        self.say(text, self._after_step, self._summaries + self._data)

    def say(self, text: str, after_step: int, sources: Sequence[Source], speaker: str = "") -> None:
        if text.strip():
            said = self._remark(text[:MAX_REMARK_LENGTH], after_step, sources, speaker)
            self.update(remarks=[*self.talk.remarks, said])

    def notice(self, text: str) -> None:
        if text not in (known := self.talk.notice or ""):
            self.update(notice=f"{known} {text}".strip())

    def update(self, **changes: Any) -> None:
        self.talk = self.talk.model_copy(update=changes)
        self._store()

    def _store(self, *unfinished: Remark) -> None:
        talk = self.talk.model_copy(update={"remarks": [*self.talk.remarks, *unfinished]})
        journal.amend(self._services.store, self._run_id, talk=pack(dump(talk)))
        self._services.notify(run_group(self._run_id))
        self._stored_at = time.monotonic()

    @staticmethod
    def _remark(text: str, after_step: int, sources: Sequence[Source], speaker: str = "") -> Remark:
        parts = _parts(_UNFIT.sub("", text.strip()), sources)
        return Remark(after_step=after_step, speaker=speaker, parts=[p for p in parts if p.text])


def _parts(text: str, sources: Sequence[Source]) -> Iterator[Part]:
    def step_of(number: StatedNumber) -> int | None:
        return next((source.step for source in sources if number in source.numbers), None)

    done = 0
    for number in stated(text):
        yield Part(text=text[done : number.start])
        yield Part(text=text[number.start : number.end], number=True, step=step_of(number))
        done = number.end
    yield Part(text=text[done:])
