"""A run in model mode. The model leads or advises, and the script takes over if it fails."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from forkyard.console.queries import run_query
from forkyard.console.records import Cypher
from forkyard.console.schema import describe_schema
from forkyard.console.tool import QUERY
from forkyard.core.services import Services
from forkyard.errors import Refusal
from forkyard.kit.answers import Answer
from forkyard.kit.grounding import KnownNumbers, brief
from forkyard.kit.models import dump, parse
from forkyard.kit.procedures import Procedure, R
from forkyard.kit.tools import Tool
from forkyard.llm import budget, instructions
from forkyard.llm.offers import offer, scenario_offers
from forkyard.llm.records import ModelFailed
from forkyard.llm.transcript import Source, Transcript
from forkyard.runs import builtin, journal, steps
from forkyard.runs.driver import Driver
from forkyard.runs.entering import in_run_sandbox
from forkyard.runs.journal import StoredRun
from forkyard.runs.operations import NO_MODEL
from forkyard.sandboxes.records import DatasetInfo
from forkyard.sandboxes.sandbox import Sandbox
from forkyard.storage.packing import pack

if TYPE_CHECKING:
    from forkyard.llm.session import Session

SHOWN_CHARACTERS = 8000


class ModelRun:
    def __init__(
        self, services: Services, run: StoredRun, driver: Driver, checkpoint: Callable[[], None]
    ) -> None:
        self._services, self._run = services, run
        self._driver, self._checkpoint = driver, checkpoint
        self._scenario, self._transcript = driver.scenario, Transcript(services, run)
        self._result: BaseModel | None = None

    def run(self) -> BaseModel:
        asked = builtin.procedure_of(self._scenario, self._run.procedure)
        script = asked if isinstance(asked, Procedure) else None
        try:
            with self._session() as session:
                if script and script.consults and not self._transcript.talk.question:
                    return self._advise(session, script)
                self._let_model_lead(session, script)
        except ModelFailed as failure:
            self._transcript.end_remark()
            self._transcript.notice(failure.detail)
            if self._result is None and script is None:
                raise
            if self._result is None and script:
                self._hand_to_script()
                self._result = self._driver.follow(script, self._run.arguments)
        if self._result is not None:
            return self._result
        if script:
            self._amend(procedure=builtin.ASK.name, arguments=pack({}))
        remarks = self._transcript.talk.remarks
        return builtin.Summary(summary=remarks[-1].text if remarks else "")

    @contextmanager
    def _session(self) -> Iterator["Session"]:
        store = self._services.store
        if not store.config.model:
            raise ModelFailed(NO_MODEL)
        # It takes a second to load, which a worker that runs only scripts is spared.
        from forkyard.llm.session import Session

        with budget.allowance(store, self._run.properties["owner"]) as allowance:
            self._transcript.update(model=store.config.model)
            try:
                yield Session(store.config, allowance, self._checkpoint)
            finally:
                self._transcript.update(tokens=allowance.spent)

    def _hand_to_script(self) -> None:
        self._transcript.notice("The script took over.")
        self._amend(mode="scripted")

    def _amend(self, **changes: str) -> None:
        journal.amend(self._services.store, self._run.id, **changes)

    def _advise(self, session: "Session", script: Procedure[Any, Any]) -> BaseModel:
        adviser = self._driver.adviser = _Adviser(session, self._transcript, self._driver)
        result: BaseModel = self._driver.follow(script, self._run.arguments)
        if adviser.failed and adviser.answered:
            self._transcript.notice("The script stood in for some of its replies.")
        elif adviser.failed:
            self._hand_to_script()
        return result

    def _let_model_lead(self, session: "Session", script: Procedure[Any, Any] | None) -> None:
        scenario, transcript = self._scenario, self._transcript
        within = partial(in_run_sandbox, self._services, self._run)
        dataset = within(lambda sandbox: DatasetInfo.of(sandbox.template))
        if self._run.procedure == builtin.ANALYST.name:
            schema = dump(within(partial(describe_schema, self._services)))
            told = instructions.analyst(dataset, schema)
            offers = [offer("query", QUERY, self._query)]
        else:
            told = instructions.controller(scenario, dataset)
            offers = scenario_offers(scenario, self._use, self._follow)
        task = instructions.task(script, self._run.arguments) if script else ""
        session.converse(
            told,
            transcript.talk.question or task,
            offers,
            lambda text: transcript.stream(text, self._driver.steps),
            transcript.end_remark,
        )

    def _use(self, tool: Tool[Any, Any], arguments: dict[str, Any]) -> Any:
        return self._shown(*self._driver.ask(tool, parse(tool.arguments, arguments)))

    def _query(self, arguments: dict[str, Any]) -> Any:
        asked = parse(Cypher, arguments)

        def query(_: object) -> Answer[Any]:
            read = partial(run_query, self._services, asked=asked)
            return in_run_sandbox(self._services, self._run, read)

        return self._shown(*self._driver.step(QUERY, asked, "", query))

    def _follow(self, procedure: Procedure[Any, Any], arguments: dict[str, Any]) -> Any:
        before, parsed = self._driver.steps, dump(parse(procedure.arguments, arguments))
        revision = partial(in_run_sandbox, self._services, self._run, Sandbox.revision)
        started_at = revision()
        try:
            self._result = result = self._driver.follow(procedure, parsed)
        except Refusal as refusal:
            # The refusal may quote a step, as when it suggests names.
            for step in steps.read(self._services.store, self._run.id, before):
                if step.answer and step.answer.summary in refusal.detail:
                    self._transcript.add_source(step.number, step.answer.summary, None)
            wrote = revision() != started_at
            left = "What it wrote before that stays." if wrote else "The sandbox is unchanged."
            raise Refusal(f"{refusal.detail} {left}") from refusal
        self._amend(procedure=procedure.name, arguments=pack(parsed))
        made = steps.read(self._services.store, self._run.id, before)
        shown = [self._shown(step.number, step.answer) for step in made if step.answer]
        return {
            "steps": [each["summary"] for each in shown],
            "result": brief(dump(result), SHOWN_CHARACTERS),
        }

    def _shown(self, number: int, answer: Answer[Any]) -> dict[str, Any]:
        data = brief(answer.model_dump(mode="json", include={"data"})["data"], SHOWN_CHARACTERS)
        self._transcript.add_source(number, answer.summary, data)
        return {"shape": answer.shape, "summary": answer.summary, "data": data}


class _Adviser:
    def __init__(self, session: "Session", transcript: Transcript, driver: Driver) -> None:
        self._session, self._transcript, self._driver = session, transcript, driver
        self.answered = self.failed = False

    def consult(
        self, task: str, briefs: Sequence[Mapping[str, Any]], reply: type[R]
    ) -> list[R | None]:
        # One that has only failed isn't waited for again.
        if not briefs or (self.failed and not self.answered):
            return [None] * len(briefs)
        replies = self._session.consult(f"{task}\n{instructions.GROUNDED}", briefs, reply)
        for each in replies:
            if isinstance(each, ModelFailed):
                self.failed = True
                self._transcript.notice(each.detail)
            else:
                self.answered = True
        return [None if isinstance(each, ModelFailed) else each for each in replies]

    def say(self, text: str, sources: Mapping[int, Any], speaker: str) -> None:
        held = [Source(step, KnownNumbers(facts)) for step, facts in sources.items()]
        self._transcript.say(text, self._driver.steps, held, speaker)
