"""Titles of actions, and notes on outcomes."""

from forkyard.kit.wording import clock, counted
from scenarios.precedent.models.world import CaseFile, Heading
from scenarios.precedent.schema.dataset import Action, Disruption, Outcome, Tried

_DID = {
    "rebook": "Rebooked {n}",
    "hold": "Asked to hold a connection for {n}",
    "hotel": "Booked rooms for {n}",
    "meal": "Gave meals to {n}",
    "priority": "Escorted {n}",
}
_FOR = {"hotel": "A hotel", "meal": "Meals", "priority": "Priority handling"}


def passengers(file: CaseFile, action: Action) -> int:
    parties = file.coverage.parties
    if action.kind == "hold":
        return sum(party.size for party in parties if party.flight == action.flight)
    return sum(party.size for party in parties if party.number == action.party)


def title(file: CaseFile, action: Action) -> str:
    flight = next((each for each in file.flights if each.id == action.flight), None)
    onward = f"{flight.id} to {flight.destination} at {clock(flight.departs)}" if flight else ""
    party = f"party {action.party} ({counted(passengers(file, action), 'passenger')})"
    if action.kind == "hold":
        return f"Hold {onward or action.flight} for {counted(action.minutes or 0, 'minute')}"
    if action.kind == "rebook":
        return f"Rebook {party} on {onward or action.flight}"
    return f"{_FOR[action.kind]} for {party}"


def outcome_note(case: Disruption | Heading, connecting: int, outcome: Outcome) -> str:
    landed = ""
    if (final := outcome.final_delay) is not None:
        moved = "held at" if final == case.delay else "grew to" if final > case.delay else "fell to"
        landed = f", and the delay {moved} {final}"
    sentences = [
        f"{case.flight}, due at {clock(case.due)} with {connecting} connecting, was announced "
        f"{counted(case.delay, 'minute')} late ({case.cause}){landed}.",
        *map(_did, outcome.tried),
    ]
    if outcome.stranded_minutes is not None:
        sentences.append(f"{outcome.stranded_minutes / 60:,.1f} passenger-hours were lost.")
    return " ".join(sentences)


def _did(tried: Tried) -> str:
    did = _DID[tried.kind].format(n=tried.passengers)
    if tried.kind not in ("rebook", "hold"):
        return f"{did}."
    made = {0: "none", tried.passengers: "all"}.get(tried.worked, f"only {tried.worked}")
    return f"{did}, and {made} made the flight."
