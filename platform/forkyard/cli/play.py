"""`play`: one run in a fresh sandbox."""

from typing import Any

import click

from forkyard.cli.output import json_option, print_json
from forkyard.cli.runtime import running
from forkyard.core.caller import Caller
from forkyard.core.catalog import Catalog
from forkyard.errors import Refusal
from forkyard.kit.models import Arguments, dump, parse, read_json
from forkyard.runs import builtin
from forkyard.runs.operations import approve_decision, list_decisions
from forkyard.runs.playing import fresh_sandbox, run_to_end
from forkyard.runs.records import Mode, RunRecord
from forkyard.runs.transcripts import Question, Talk
from workers.wiring import build_services


class _Question(Arguments):
    ask: Question


@click.command()
@click.argument("scenario")
@click.argument("procedure", required=False)
@click.option("--dataset", metavar="NAME", help="The scenario's first by default.")
@click.option("--args", "text", metavar="JSON", help="The procedure's first preset by default.")
@click.option(
    "--approve", is_flag=True, help="Approve what the run recommends, and play any follow-up."
)
@click.option("--ask", metavar="QUESTION", help="Put a question or an incident to the model.")
@click.option("--model", is_flag=True, help="Let the site's model take part in the procedure.")
@json_option
def play(
    scenario: str,
    procedure: str | None,
    dataset: str | None,
    text: str | None,
    approve: bool,
    ask: str | None,
    model: bool,
    as_json: bool,
) -> None:
    """Play one run in a fresh sandbox: the scenario's headline run, unless told otherwise."""
    # Checked before any engine starts, so that a typo costs no wait.
    known = Catalog.installed()[scenario]
    chosen = (
        builtin.procedure_of(known, procedure) if ask and procedure else known.procedure(procedure)
    )
    question = None if ask is None else parse(_Question, {"ask": ask}).ask
    arguments = None if text is None else read_json(text, "--args")
    if text is not None:
        parse(chosen.arguments, arguments)

    with (
        running(workers=True) as config,
        fresh_sandbox(build_services(config), scenario, dataset) as (caller, sandbox_id),
    ):
        mode: Mode = "model" if model else "scripted"
        run = run_to_end(
            caller, sandbox_id, procedure, arguments, narrate=True, mode=mode, question=question
        )
        if run.talk and not as_json:
            _print_talk(run.talk)
        played = dump(run)
        if approve and (decision_id := (run.result or {}).get("decision_id")):
            played["receipt"] = dump(approve_decision(caller, sandbox_id, decision_id))
            if follow_up := played["result"].get("follow_up"):
                run = run_to_end(
                    caller, sandbox_id, follow_up["procedure"], follow_up["arguments"], narrate=True
                )
                played["follow_up"] = dump(run)
        if as_json:
            print_json(played)
        elif run.result is not None:
            _print_outcome(caller, run, run.result)
    if run.state != "finished":
        raise Refusal(f"The run ended as {run.state}. {run.reason}", code=f"run_{run.state}")


def _print_talk(talk: Talk) -> None:
    for remark in talk.remarks:
        marks = (f" [{part.step or 'unverified'}]" * part.number for part in remark.parts)
        said = "".join(part.text + mark for part, mark in zip(remark.parts, marks, strict=True))
        line = f"{remark.speaker}: {said}" if remark.speaker else said
        # A model's text must not steer the terminal.
        click.echo("".join(c for c in line if c.isprintable() or c == "\n"))
    if talk.notice:
        click.echo(talk.notice)


def _print_outcome(caller: Caller, run: RunRecord, result: dict[str, Any]) -> None:
    for name, value in result.items():
        if isinstance(value, int | float) and not isinstance(value, bool):
            click.echo(f"{name.replace('_', ' ')}: {value:,}")
    for decision in list_decisions(caller, run.sandbox_id, 0, caller.store.config.forks_per_run):
        if decision.id == result.get("decision_id"):
            click.echo(f"{decision.state}: {decision.title}. {decision.summary}")
