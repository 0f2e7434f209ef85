"""The loop: recall, propose, decide, close, and recall better."""

from collections.abc import Mapping, Sequence

from forkyard.kit import Preset, Run, procedure
from forkyard.kit.wording import counted
from scenarios.precedent.analysis.forecast import MAX_CONSULTED
from scenarios.precedent.models import requests
from scenarios.precedent.models.answers import Advice, Amended, FollowUp, Handling, Learnt, Proposal
from scenarios.precedent.models.changes import Deciding, Item
from scenarios.precedent.models.world import Covered
from scenarios.precedent.procedures.consulting import by_model
from scenarios.precedent.queries.writes import APPROVE, REBOOK_AGAIN
from scenarios.precedent.schema.dataset import Action
from scenarios.precedent.tools.lifecycle import close_case
from scenarios.precedent.tools.proposing import as_decision, check_action, propose
from scenarios.precedent.tools.reading import case
from scenarios.precedent.tools.recalling import recall, what_changed

NEXT_CASE = Preset(
    "next-case",
    "Handle the next case",
    {},
    "Recall what worked on disruptions like it, and decide on actions that cite them.",
)


_LAPSING = "meal", "hotel"
Moves = Mapping[int | None, Action]


def decision_on(
    case_id: str, advice: Sequence[Advice], moves: Moves | None = None, reason: str = ""
) -> Deciding:
    items = [
        Item(
            action=each.action,
            title=each.title,
            cites=[chip.id for chip in each.cites],
            after=(moves or {}).get(each.action.party) if each.action.kind in _LAPSING else None,
        )
        for each in advice
    ]
    return Deciding(case=case_id, items=items, reason=reason)


def _moves(parties: Sequence[Covered], advice: Sequence[Advice]) -> Moves:
    """Return the rebooking or the hold that is proposed for each party."""
    actions = [each.action for each in advice]
    held = {each.flight: each for each in actions if each.kind == "hold"}
    rebooked = {each.party: each for each in actions if each.kind == "rebook"}
    return {each.number: held[each.flight] for each in parties if each.flight in held} | rebooked


@procedure(
    "Handle a case", [NEXT_CASE], consults="A model proposes the actions, and cites precedents"
)
def handle(run: Run, asked: requests.WhichCase) -> Handling:
    """Recall a case's precedents, and put each action that they suggest before a person."""
    read = run.call(case, asked)
    name = read.data.case.id
    recalled = run.call(recall, requests.Question(case=name, most=MAX_CONSULTED, or_none=True))
    advised = run.call(propose, requests.WhichCase(case=name))
    advice, said, complete = advised.data.advice, advised.summary, not advised.data.unhandled_after
    if suggested := by_model(run, read, recalled):
        # Coverage says what they leave, once they are approved.
        advice, complete = suggested, False
        said = f"{counted(len(advice), 'action')} of the model's passed the desk's checks."
    everything = f"All {counted(len(advice), 'action')} for {name}"
    moves = _moves(read.data.coverage.parties, advice)

    def put(chosen: Sequence[Advice], title: str, summary: str) -> str:
        change = decision_on(name, chosen, moves)
        return run.propose(APPROVE, change, title=title, summary=summary, evidence=advised)

    return Handling(
        summary=f"{read.summary} {said}",
        case=name,
        precedents=recalled.data.precedents,
        likely_delay=advised.data.likely_delay,
        proposals=[
            Proposal(**dict(each), decision_id=put([each], each.title, each.why)) for each in advice
        ],
        coverage=read.data.coverage,
        decision_id=put(advice, everything, said) if advice else None,
        follow_up=FollowUp(procedure=close.name, arguments={"case": name}) if complete else None,
        sources={
            "coverage": read.number,
            "precedents": recalled.number,
            "proposals": advised.number,
        },
    )


@procedure("Edit or add an action")
def amend(run: Run, asked: requests.Amendment) -> Amended:
    """Check an action of your own, in place of a proposed one or beside them, and propose it."""
    checked = run.call(check_action, requests.Checking(**dict(asked)))
    change, title = as_decision(asked, checked.data), checked.data.title
    write = REBOOK_AGAIN if checked.data.moves_again else APPROVE
    decision_id = run.propose(write, change, title=title, summary=checked.summary, evidence=checked)
    return Amended(**dict(checked.data), summary=checked.summary, decision_id=decision_id)


@procedure("Close a case")
def close(run: Run, asked: requests.Closing) -> Learnt:
    """Close a case, and ask its question again."""
    closed = run.call(close_case, asked)
    changed = run.call(what_changed, requests.Since(case=closed.data.case.id))
    return Learnt(
        summary=f"{closed.summary} {changed.summary}",
        case=closed.data.case,
        changed=changed.data,
        sources={"case": closed.number, "changed": changed.number},
    )
