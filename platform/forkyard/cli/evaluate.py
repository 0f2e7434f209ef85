"""`eval`: the configured model's answers against the oracles'."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import Any, get_args

import click

from forkyard.cli.output import json_option, print_json
from forkyard.cli.runtime import running
from forkyard.core.catalog import Catalog
from forkyard.errors import BadInput, Refusal
from forkyard.evaluation.asking import ScenarioQuestion, ask_each, sample
from forkyard.evaluation.scoring import Result, totals
from forkyard.kit.models import dump
from forkyard.kit.questions import QuestionKind
from forkyard.kit.scenario import no_such
from forkyard.settings.config import PREFIX, load_config
from forkyard.terminal import report
from workers.wiring import build_services

_COLUMNS = "asked", "passed", "correct", "grounded", "tokens", "seconds"


@click.command("eval")
@click.argument("scenario", required=False)
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="Ask N, spread over scenarios and kinds."
)
@click.option(
    "--kind", "kinds", type=click.Choice(get_args(QuestionKind)), multiple=True, help="Only these."
)
@click.option("--question", "ids", metavar="ID", multiple=True, help="Only these: see --list.")
@click.option("--list", "listing", is_flag=True, help="Print the questions, and ask none.")
@click.option(
    "--min-score",
    type=click.IntRange(0, 100),
    default=0,
    metavar="PERCENT",
    help="Exit non-zero if fewer pass.",
)
@json_option
def evaluate(
    scenario: str | None,
    limit: int | None,
    kinds: tuple[str, ...],
    ids: tuple[str, ...],
    listing: bool,
    min_score: int,
    as_json: bool,
) -> None:
    """Ask the configured model questions, and score its correctness and its grounding.

    Each question has a fresh sandbox, and its right answer comes from the scenario's oracle.
    """
    questions = sample(_chosen(scenario, kinds, ids), limit)
    if listing:
        _print_questions(questions, as_json)
        return
    config = load_config()
    if not config.model:
        raise Refusal(
            f"There is no model to score. Set {PREFIX}MODEL, and {PREFIX}MODEL_URL or "
            f"{PREFIX}MODEL_KEY: see docs/agents.md.",
            code="no_model",
        )
    # Each question has a visitor of its own, whose day must hold one whole run.
    os.environ[f"{PREFIX}MODEL_VISITOR_TOKENS"] = str(config.model_run_tokens)

    results = list[Result]()
    stopped: Refusal | None = None
    with running(workers=True) as config:
        try:
            for result in ask_each(build_services(config), questions):
                results.append(result)
                _narrate(result, len(results), len(questions))
        except Refusal as error:
            stopped = error
        except KeyboardInterrupt:
            # The answers so far have been paid for.
            stopped = Refusal("Interrupted.", code="interrupted")

    scores = totals(results)
    passed = scores["overall"]["passed"]
    refusal = None
    if stopped:
        detail = f"Stopped after {len(results)} of {len(questions)} questions. {stopped.detail}"
        refusal = Refusal(detail, code=stopped.code)
    elif 100 * passed < min_score * len(results):
        refusal = Refusal(f"{passed} of {len(results)} is below {min_score}%.", code="low_score")
    if as_json:
        why = {"code": refusal.code, "detail": refusal.detail} if refusal else {}
        head = {"ok": not refusal, **why, "model": config.model, "complete": not stopped}
        print_json(head | scores | {"questions": list(map(dump, results))})
    elif results:
        _print_scores(config.model, scores, results)
    if refusal and refusal.code == "interrupted":
        raise click.Abort
    if refusal:
        raise refusal


def _chosen(
    scenario: str | None, kinds: Sequence[str], ids: Sequence[str]
) -> list[ScenarioQuestion]:
    catalog = Catalog.installed()
    scenarios = [catalog[scenario]] if scenario else catalog
    questions = [
        ScenarioQuestion(each, question) for each in scenarios for question in each.questions
    ]
    known = [asked.id for asked in questions]
    for name in ids:
        if name not in known:
            raise BadInput(no_such("question", name, known), code="unknown_question")
    chosen = [
        asked
        for asked in questions
        if (not kinds or asked.question.kind in kinds) and (not ids or asked.id in ids)
    ]
    if not chosen:
        raise BadInput("No question fits. `eval --list` shows them all.", code="no_questions")
    return chosen


def _print_questions(questions: Sequence[ScenarioQuestion], as_json: bool) -> None:
    rows = [{"id": q.id, "kind": q.question.kind, "question": q.question.text} for q in questions]
    if as_json:
        print_json({"questions": rows})
    else:
        click.echo("\n".join("{id:<26} {kind:<13} {question}".format(**row) for row in rows))


def _narrate(result: Result, number: int, of: int) -> None:
    verdict = " ".join(filter(None, [result.cause or "passed", result.reason]))
    report(f"{number:>2}/{of} {result.id:<26} {verdict}", "red" if result.cause else "green")


def _print_scores(model: str, scores: dict[str, Any], results: Sequence[Result]) -> None:
    overall = scores["overall"]
    click.echo(f"{model} passed {overall['passed']} of {overall['asked']}.\n")
    click.echo(" " * 14 + "".join(f"{column:>10}" for column in _COLUMNS))
    for group in scores["scenarios"], scores["kinds"], {"overall": overall}:
        for name, row in group.items():
            click.echo(f"{name:<14}" + "".join(f"{row[column]:>10,.0f}" for column in _COLUMNS))
        click.echo()
    failures = Counter((each.cause, each.reason) for each in results if each.cause)
    for (cause, reason), count in failures.most_common():
        click.echo(f"{count:>4} {cause}" + (f": {reason}" if reason else ""))
