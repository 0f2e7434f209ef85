"""Each question goes to the model as a new visitor's would, in a sandbox of its own."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from operator import attrgetter
from typing import Any, NamedTuple

from forkyard.core.caller import Caller
from forkyard.core.services import Services
from forkyard.datasets import library
from forkyard.errors import Refusal
from forkyard.evaluation.scoring import FORMAT, Result, score
from forkyard.kit.oracle import Oracle
from forkyard.kit.questions import Question
from forkyard.kit.scenario import Scenario
from forkyard.llm import budget
from forkyard.llm.records import ModelFailed
from forkyard.runs.playing import fresh_sandbox, run_to_end
from forkyard.runs.tool_calls import call_tool
from forkyard.runs.transcripts import Talk

_OTHER_WORKERS = "Stop it, or set FORKYARD_HOME to another folder."


class ScenarioQuestion(NamedTuple):
    scenario: Scenario
    question: Question[Any]

    @property
    def id(self) -> str:
        return f"{self.scenario.id}.{self.question.id}"


class EvalAborted(Refusal):
    """Raised when the next score would measure something other than the model."""

    code = "eval_spoiled"


def sample(questions: Sequence[ScenarioQuestion], limit: int | None) -> list[ScenarioQuestion]:
    """Choose `limit` questions, evenly over scenarios and kinds, and always the same ones."""
    spread = [
        each
        for own in _grouped(questions, "scenario.id")
        for each in _round_robin(own, "question.kind")
    ]
    chosen = {asked.id for asked in _round_robin(spread, "scenario.id")[:limit]}
    return [asked for asked in questions if asked.id in chosen]


def _round_robin(questions: Sequence[ScenarioQuestion], attribute: str) -> list[ScenarioQuestion]:
    return [asked for row in zip_longest(*_grouped(questions, attribute)) for asked in row if asked]


def _grouped(questions: Sequence[ScenarioQuestion], attribute: str) -> list[list[ScenarioQuestion]]:
    groups = defaultdict(list)
    for asked in questions:
        groups[attrgetter(attribute)(asked)].append(asked)
    return list(groups.values())


def ask_each(services: Services, questions: Sequence[ScenarioQuestion]) -> Iterator[Result]:
    """Yield each question's result. The results before an `EvalAborted` are valid."""
    for scenario, own in groupby(questions, lambda asked: asked.scenario):
        assert scenario.oracle is not None
        with library.source_of(services, services.template(scenario, None)) as dataset:
            oracle = scenario.oracle(dataset)
            for asked in own:
                yield _ask(services, asked, oracle)


def _ask(services: Services, asked: ScenarioQuestion, oracle: Oracle) -> Result:
    question = asked.question
    expected = question.answer(oracle) if question.answer else None
    with fresh_sandbox(services, asked.scenario.id, None) as (caller, sandbox_id):
        for tool, arguments in question.set_up:
            answer = call_tool(caller, sandbox_id, tool, dict(arguments))
            if answer.shape != "answered":
                raise EvalAborted(f"The set-up of {asked.id} failed. {answer.summary}")
        _check_budget(caller)
        started, text = time.monotonic(), f"{question.text}\n{FORMAT}"
        run = run_to_end(caller, sandbox_id, None, None, narrate=False, mode="model", question=text)
        seconds, talk = time.monotonic() - started, run.talk or Talk()
        if talk.notice:
            # Visitors may have spent it since.
            _check_budget(caller, talk.tokens)
    if talk.model != services.store.config.model and (talk.model or talk.notice):
        theirs = f"used {talk.model}." if talk.model else f"said: {talk.notice}"
        raise EvalAborted(f"The workers of the `serve` in this home {theirs} {_OTHER_WORKERS}")
    return Result(
        id=asked.id,
        scenario=asked.scenario.id,
        kind=question.kind,
        question=question.text,
        expected=expected,
        reply=talk.remarks[-1].text if talk.remarks else "",
        tools=[step.tool for step in run.steps],
        **score(question, expected, run)._asdict(),
        reason=talk.notice or run.reason,
        tokens=talk.tokens,
        seconds=round(seconds, 1),
    )


def _check_budget(caller: Caller, spent: int = 0) -> None:
    """Stop if the site's budget can't cover a whole run, since the model would get the blame."""
    config = caller.store.config
    try:
        # Ask as a visitor who has spent nothing, so that only the site's budget can be short.
        with budget.allowance(caller.store, f"{caller.grant.owner}:check") as share:
            left = share.granted
    except ModelFailed:
        left = 0
    if left + spent < min(config.model_run_tokens, config.model_visitor_tokens):
        raise EvalAborted(
            "The site's budget for the model has too little left for a whole run. Raise "
            "FORKYARD_MODEL_SITE_TOKENS, or wait until midnight UTC.",
            code="site_budget",
        )
