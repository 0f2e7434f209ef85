"""Actions for a person to decide on. No tool here commits one."""

from forkyard.kit import Answer, BadInput, Reader, answered, tool
from forkyard.kit.models import dump
from forkyard.kit.wording import counted
from scenarios.precedent.analysis import cases, wording
from scenarios.precedent.analysis.embedding import summary
from scenarios.precedent.analysis.forecast import MAX_CONSULTED, Forecast
from scenarios.precedent.analysis.planner import Planner
from scenarios.precedent.analysis.search import Search
from scenarios.precedent.models.answers import Advised, Checked
from scenarios.precedent.models.changes import Deciding, Item
from scenarios.precedent.models.requests import Amendment, Checking, WhichCase
from scenarios.precedent.queries.writes import FAULTS, REBOOK_AGAIN_FAULTS

_FAULTS = {
    "closed": "{case} is closed.",
    "decided": "The action that this would replace has been decided already.",
    "no_party": "{case} has no party {party}.",
    "no_flight": "The desk has no flight {flight}.",
    "not_booked": "No passenger of {case} was booked on {flight}, so it can't be held for them.",
    "held": "{flight} is held for that long already.",
    "given": "Party {party} has been given that already, or would be given it twice.",
    "on_it": "Party {party} is on {flight} already.",
    "not_rebooked": "A change to the rebooking of party {party} must be approved by itself.",
    "wrong_way": "{flight} is not another flight to the destination of party {party}.",
    "too_soon": "{flight} leaves before party {party} can reach it.",
    "no_seats": "{flight} has {seats} free, which is too few for party {party}.",
}


@tool("Propose actions")
def propose(world: Reader, asked: WhichCase) -> Answer[Advised]:
    """Rebookings, holds, hotels, meals and priority handling for what a case still lacks, within
    the free seats. Each cites the precedents that it leans on. None that was rejected comes again.
    """
    file = cases.read_case(world, asked.case)
    if file.resolved:
        raise BadInput(f"{file.case.id} is closed, so there is nothing to propose.")
    found = Search(world, summary(file.case), MAX_CONSULTED).precedents()
    advised = Planner(file, Forecast(file.case.delay, found)).advise()
    source = "Like cases suggest" if found else "With no like case, a guess is"
    left = advised.unhandled_after
    return answered(
        f"{source} a delay of {advised.likely_delay} minutes, where {file.case.delay} is "
        f"announced. {counted(len(advised.advice), 'action')} would leave "
        f"{counted(left, 'passenger') if left else 'nobody'} unhandled.",
        advised,
    )


@tool("Check an action")
def check_action(world: Reader, asked: Checking) -> Answer[Checked]:
    """Whether a case can take an action now, by the very guards that its approval must pass."""
    file = cases.read_case(world, asked.case)
    parties = file.coverage.parties
    checked = Checked(
        case=file.case.id,
        title=wording.title(file, asked.action),
        passengers=wording.passengers(file, asked.action),
        moves_again=asked.action.kind == "rebook"
        and any(p.number == asked.action.party and "rebook" in p.given for p in parties),
    )
    sent = dump(as_decision(asked, checked))
    sent["items"] += [dump(Item(action=each, title="-")) for each in asked.beside]
    (row,) = world.read(REBOOK_AGAIN_FAULTS if checked.moves_again else FAULTS, **sent)
    if fault := row["faults"][0]:
        seats = counted(row["free"][0] or 0, "seat")
        raise BadInput(_FAULTS[fault].format(case=checked.case, seats=seats, **dict(asked.action)))
    return answered(f"{checked.title}: it fits.", checked)


def as_decision(asked: Amendment, checked: Checked) -> Deciding:
    """An edit counts against the proposal's precedents. An added action cites none."""
    edited = asked.instead_of if asked.instead_of != asked.action else None
    cites = asked.leans_on if asked.instead_of else []
    item = Item(action=asked.action, title=checked.title, cites=cites, instead_of=edited)
    return Deciding(case=checked.case, items=[item], reason=asked.reason, own=True)
