"""Drills that try to break a rule, with free teams of the visitor's own sandbox."""

from collections.abc import Callable
from typing import Any, NamedTuple

from forkyard.kit import BadInput, Done, Preset, Run, procedure
from scenarios.rescue.analysis.state import unclaimed
from scenarios.rescue.models import requests
from scenarios.rescue.models.answers import Claimed, Drilled, Verdict, Weathered
from scenarios.rescue.models.world import RED_MINUTES
from scenarios.rescue.procedures.deciding import Conclusion, paused
from scenarios.rescue.tools.clock import advance, radio
from scenarios.rescue.tools.explaining import why
from scenarios.rescue.tools.leasing import claim, release
from scenarios.rescue.tools.overview import board
from scenarios.rescue.tools.reporting import report
from scenarios.rescue.tools.storm import storm

PRESETS = [
    Preset(kind, title, {"kind": kind}, description)
    for kind, title, description in (
        ("stale", "Stale", "A team that no longer leads a worksite tries to close it."),
        ("intruder", "Intruder", "A team shows another's lease, with word of survivors."),
        ("replay", "Replay", "The lead sends the same report twice."),
        ("silence", "Silence", "A lead goes dark, and another team tries to take its worksite."),
        ("storm", "Storm", "120 hostile writes, one straight after another."),
    )
]


class _Result(NamedTuple):
    held: bool
    step: Done[Any]
    verdicts: tuple[Verdict, ...] = ()
    storm: Weathered | None = None


class _Setup:
    """Takes teams and worksites from the end of their lists, since the story uses the first."""

    def __init__(self, run: Run) -> None:
        self.run = run
        now = run.call(board).data
        self.reports = now.tally.reports
        self._teams = [team.id for team in now.teams if team.free and team.radio]
        self._worksites = [each.id for each in unclaimed(now.worksites, now.teams, now.queue)]

    def pick_free(self, teams: int, worksites: int = 1) -> list[str]:
        if len(self._teams) < teams or len(self._worksites) < worksites:
            raise BadInput("Too few teams or worksites are free for this drill. Release, or reset.")
        return self._teams[-teams:] + self._worksites[-worksites:]

    def claim(self, team: str, worksite: str, **terms: Any) -> Claimed:
        return self.run.call(claim, requests.Claim(team=team, worksite=worksite, **terms)).data

    def hand_over(self, first: str, second: str, worksite: str) -> Claimed:
        """Pass a worksite from one team to another, and return the first team's stale lease."""
        old = self.claim(first, worksite)
        self.run.call(release, requests.Release(team=first))
        self.claim(second, worksite)
        return old

    def report(self, team: str, under: Claimed, **said: Any) -> Done[Verdict]:
        shown = {"worksite": under.worksite, "lease": under.lease, "epoch": under.epoch}
        sent = {"team": team, "message": f"drill-{under.lease}"} | shown | said
        return self.run.call(report, requests.Report.model_validate(sent))


def _stale(setup: _Setup) -> _Result:
    first, second, worksite = setup.pick_free(2)
    sent = setup.report(first, setup.hand_over(first, second, worksite), status="CLOSED")
    holder = setup.run.call(why, requests.WhichReport(report=sent.data.id)).data.holder
    return _Result(sent.data.fence == "STALE_EPOCH" and holder == second, sent, (sent.data,))


def _intruder(setup: _Setup) -> _Result:
    intruder, lead, worksite = setup.pick_free(2)
    sent = setup.report(intruder, setup.claim(lead, worksite), status="RESCUE", live=1)
    setup.run.call(why, requests.WhichReport(report=sent.data.id))
    return _Result(sent.data.fence == "UNKNOWN_LEASE" and sent.data.escalated, sent, (sent.data,))


def _replay(setup: _Setup) -> _Result:
    lead, worksite = setup.pick_free(1)
    lease = setup.claim(lead, worksite)
    first, again = (setup.report(lead, lease, status="SEARCH") for _ in range(2))
    once = setup.run.call(board).data.tally.reports == setup.reports + 1
    return _Result(once and again.data.resend, again, (first.data, again.data))


def _silence(setup: _Setup) -> _Result:
    other, lead, worksite = setup.pick_free(2)
    setup.claim(lead, worksite)
    setup.run.call(radio, requests.Radio(team=lead, working=False))
    setup.run.call(advance, requests.Advance(minutes=RED_MINUTES))
    tried = setup.run.call(claim, requests.Claim(team=other, worksite=worksite))
    return _Result((tried.data.outcome, tried.data.holder) == ("AWAITING_PERSON", lead), tried)


def _storm(setup: _Setup) -> _Result:
    first, second, helper, lapsed, worksite, other = setup.pick_free(4, 2)
    setup.hand_over(first, second, worksite)
    setup.claim(helper, worksite, role="support")
    setup.claim(lapsed, other, minutes=1)
    setup.run.call(advance, requests.Advance(minutes=1))
    sent = setup.run.call(storm, requests.Storm(seed=setup.reports + 1))
    return _Result(
        not (sent.data.got_through or sent.data.worksites_changed), sent, storm=sent.data
    )


_DRILLS: dict[requests.DrillKind, Callable[[_Setup], _Result]] = {
    "stale": _stale,
    "intruder": _intruder,
    "replay": _replay,
    "silence": _silence,
    "storm": _storm,
}


@procedure("A drill", PRESETS)
def drill(run: Run, asked: requests.Drill) -> Drilled:
    """Attack one rule through the real statements, and say whether it held."""
    with paused(run):
        found = _DRILLS[asked.kind](_Setup(run))
        summary = f"The rule {'held' if found.held else 'did not hold'}. {found.step.summary}"
        outcome = Conclusion(run).outcome(summary, held=found.step.number)
    return Drilled(
        **outcome,
        kind=asked.kind,
        held=found.held,
        verdicts=list(found.verdicts),
        storm=found.storm,
    )
