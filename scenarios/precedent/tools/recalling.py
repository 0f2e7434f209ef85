"""Tools that recall precedents, and show how a decision changed their ranking."""

from forkyard.kit import Answer, NotInGraph, Reader, answered, tool
from forkyard.kit.wording import counted, listing
from scenarios.precedent.analysis import cases
from scenarios.precedent.analysis.embedding import summary
from scenarios.precedent.analysis.forecast import MAX_CONSULTED
from scenarios.precedent.analysis.search import NOW, Search
from scenarios.precedent.models.answers import Changed, Precedent, Recalled
from scenarios.precedent.models.requests import Question, Since
from scenarios.precedent.models.world import Heading
from scenarios.precedent.queries import reads
from scenarios.precedent.queries.recall import INDEXED, LATEST, RECALL

MAX_SINCE = 50
MAX_CLOSED_SINCE = 1000


@tool("Recall precedents")
def recall(world: Reader, asked: Question) -> Answer[Recalled]:
    """The resolved cases most like a case, a disruption or some words, and how each went.

    One that people keep overruling ranks lower. With nothing similar, the shape is not_in_graph.
    """
    question = asked.words
    if question is None:
        question = summary(asked.disruption or Heading(**cases.find_case(world, asked.case)))
    search = Search(world, question, asked.most)
    found, sent = search.precedents(), search.parameters()
    if not (found or asked.or_none):
        raise NotInGraph("No resolved case is like this one.")
    recalled = Recalled(
        question=question,
        embedder=search.desk["embedder"],
        precedents=found,
        floor=sent["floor"],
        indexed=world.read(INDEXED)[0]["cases"],
        cases=search.desk["cases"],
        plan=world.explain(RECALL, **sent),
    )
    if not found:
        return answered("No resolved case is like this one.", recalled)
    best, worked = found[0], sum(each.went == "worked" for each in found)
    return answered(
        f"{counted(len(found), 'precedent')}, of which {worked} worked. The first is {best.id}: "
        f"{best.flight}, {best.outcome.score} of 5.",
        recalled,
    )


@tool("What moved")
def what_changed(world: Reader, asked: Since) -> Answer[Changed]:
    """A case's precedents as they ranked before a decision or a close, and as they rank now."""
    case = Heading(**cases.find_case(world, asked.case))
    search = Search(world, summary(case), MAX_CONSULTED)
    number = asked.decision or world.read(LATEST)[0]["number"]
    closed = world.read(reads.CLOSED, since=number or NOW, most=MAX_CLOSED_SINCE)
    decisions = world.read(reads.DECIDED_SINCE, since=number or NOW, most=MAX_SINCE)
    changed = Changed(
        case=case.id,
        question=search.question,
        decision=number,
        before=search.precedents(number or NOW, len(closed)),
        after=search.precedents(),
        decisions=list(map(cases.decided, decisions)),
        closed=[cases.chip(row["case"]) for row in closed],
    )
    return answered(_say(changed.before, changed.after), changed)


def _say(before: list[Precedent], after: list[Precedent]) -> str:
    was, now = ({each.id: place for place, each in enumerate(it)} for it in (before, after))
    ranks = {each.id: each.rank for each in before}
    moves = {
        "came in": [name for name in now if name not in was],
        "sank": [each.id for each in after if each.rank < ranks.get(each.id, each.rank)],
        "rose": [each.id for each in after if each.rank > ranks.get(each.id, each.rank)],
        "dropped out": [name for name in was if name not in now],
    }
    said = [f"{listing(names)} {move}." for move, names in moves.items() if names]
    return " ".join(said) or "The ranking is the same."
