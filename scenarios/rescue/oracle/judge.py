"""A day's writes under one policy, judged by who was really in charge.

The judge keeps its own account of that, from the grants. It never asks a policy for its fence.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

from scenarios.rescue.oracle.days import Day, Move
from scenarios.rescue.oracle.model import LEASE, START, Model, Policy, identity

POLICIES: tuple[Policy, ...] = get_args(Policy)
USURPED = "A team no longer in charge changed a worksite"
LOST = "A report of someone alive was lost"
UNHEARD = "A report of someone alive reached nobody"
DOUBLED = "A resent report was counted twice"
MEASURES = USURPED, LOST, UNHEARD, DOUBLED


class _TrueLeads:
    """Who leads each worksite, and until when."""

    def __init__(self) -> None:
        self.minute = START
        self._leads: dict[str, tuple[str, int]] = {}
        self._until: dict[int, int] = {}

    def enter(self, move: Move) -> None:
        sent, told = move.sent, move.result or {}
        outcome = told.get("outcome")
        if move.statement == "rescue.tick":
            self.minute = sent["to"]
        elif "fenced" in told or (outcome == "GRANTED" and sent["role"] == "lead"):
            self._leads[sent["worksite"]] = told["holder"], told["lease"]
            self._until[told["lease"]] = self.minute + sent.get("minutes", LEASE)
        elif outcome in ("RENEWED", "RELEASED"):
            self._until[told["lease"]] = told["expires"] if outcome == "RENEWED" else 0

    def in_charge(self, team: str, worksite: str) -> bool:
        lead, lease = self._leads.get(worksite, ("", 0))
        return lead == team and self.minute < self._until[lease]


def judge(moves: Sequence[Move], system: Model) -> Counter[str]:
    """Word of survivors reaches somebody if the lead's own is stored, or an alert holds it."""
    true_leads, faults, alive = _TrueLeads(), Counter[str](), dict[tuple[object, ...], bool]()
    for move in moves:
        true_leads.enter(move)
        # Ids are places in the log, and each policy logs different writes.
        system.seq = move.after
        if move.statement != "rescue.report":
            system.apply(move.statement, move.sent)
            continue
        site = system.worksites[worksite := move.sent["worksite"]]
        before, leads = (site.status, site.live), true_leads.in_charge(move.sent["team"], worksite)
        system.apply(move.statement, move.sent)
        faults[USURPED] += not leads and (site.status, site.live) != before
        if move.sent["live"]:
            alive.setdefault(identity(move.sent), leads)
    for report, leads in alive.items():
        copies = system.stored.get(report, [])
        faults[LOST] += not copies
        faults[UNHEARD] += not any(leads or copy["escalated"] for copy in copies)
    faults[DOUBLED] = sum(len(copies) > 1 for copies in system.stored.values())
    return faults


def benchmark(
    triage: Mapping[str, str], bases: Mapping[str, str], seeds: Iterable[str]
) -> tuple[int, dict[Policy, Counter[str]]]:
    """Return the number of reports sent, and each policy's faults."""
    reports, faults = 0, {policy: Counter[str]() for policy in POLICIES}
    for seed in seeds:
        moves = Day(triage, bases, seed).moves
        reports += sum(move.statement == "rescue.report" for move in moves)
        for policy in POLICIES:
            faults[policy].update(judge(moves, Model(triage, bases, policy)))
    return reports, faults
