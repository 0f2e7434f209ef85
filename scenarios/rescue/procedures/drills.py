"""Attacks on the rules, in the visitor's own sandbox. Each sets its stage with free teams."""

from collections.abc import Callable
from typing import Any, NamedTuple

from forkyard.kit import BadInput, Done, Preset, Run, procedure
from scenarios.rescue.analysis.scene import unclaimed
from scenarios.rescue.models.answers import Claimed, Drilled, Verdict, Weathered
from scenarios.rescue.models.requests import (
    Advance,
    Claim,
    Drill,
    DrillKind,
    Radio,
    Release,
    Report,
    Storm,
    WhichReport,
)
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


class _Found(NamedTuple):
    held: bool
    step: Done[Any]
    verdicts: tuple[Verdict, ...] = ()
    storm: Weathered | None = None


class _Stage:
    """Takes teams and worksites from the end of their lists, which leaves the story its own."""

    def __init__(self, run: Run) -> None:
        self.run = run
        now = run.call(board).data
        self.reports = now.tally.reports
        self._teams = [team.id for team in now.teams if team.free and team.radio]
        self._worksites = [each.id for each in unclaimed(now.worksites, now.teams, now.queue)]

    def cast(self, teams: int, worksites: int = 1) -> list[str]:
        if len(self._teams) < teams or len(self._worksites) < worksites:
            raise BadInput("Too few teams or worksites are free for this drill. Release, or reset.")
        return self._teams[-teams:] + self._worksites[-worksites:]

    def claim(self, team: str, worksite: str, **terms: Any) -> Claimed:
        return self.run.call(claim, Claim(team=team, worksite=worksite, **terms)).data

    def hand_over(self, first: str, second: str, worksite: str) -> Claimed:
        """Gives the first team's lease, which is now stale."""
        old = self.claim(first, worksite)
        self.run.call(release, Release(team=first))
        self.claim(second, worksite)
        return old

    def report(self, team: str, under: Claimed, **said: Any) -> Done[Verdict]:
        shown = {"worksite": under.worksite, "lease": under.lease, "epoch": under.epoch}
        sent = {"team": team, "message": f"drill-{under.lease}"} | shown | said
        return self.run.call(report, Report.model_validate(sent))


def _stale(stage: _Stage) -> _Found:
    first, second, worksite = stage.cast(2)
    sent = stage.report(first, stage.hand_over(first, second, worksite), status="CLOSED")
    holder = stage.run.call(why, WhichReport(report=sent.data.id)).data.holder
    return _Found(sent.data.fence == "STALE_EPOCH" and holder == second, sent, (sent.data,))


def _intruder(stage: _Stage) -> _Found:
    intruder, lead, worksite = stage.cast(2)
    sent = stage.report(intruder, stage.claim(lead, worksite), status="RESCUE", live=1)
    stage.run.call(why, WhichReport(report=sent.data.id))
    return _Found(sent.data.fence == "UNKNOWN_LEASE" and sent.data.escalated, sent, (sent.data,))


def _replay(stage: _Stage) -> _Found:
    lead, worksite = stage.cast(1)
    lease = stage.claim(lead, worksite)
    first, again = (stage.report(lead, lease, status="SEARCH") for _ in range(2))
    once = stage.run.call(board).data.tally.reports == stage.reports + 1
    return _Found(once and again.data.resend, again, (first.data, again.data))


def _silence(stage: _Stage) -> _Found:
    other, lead, worksite = stage.cast(2)
    stage.claim(lead, worksite)
    stage.run.call(radio, Radio(team=lead, working=False))
    stage.run.call(advance, Advance(minutes=RED_MINUTES))
    tried = stage.run.call(claim, Claim(team=other, worksite=worksite))
    return _Found((tried.data.outcome, tried.data.holder) == ("AWAITING_PERSON", lead), tried)


def _storm(stage: _Stage) -> _Found:
    first, second, helper, lapsed, worksite, other = stage.cast(4, 2)
    stage.hand_over(first, second, worksite)
    stage.claim(helper, worksite, role="support")
    stage.claim(lapsed, other, minutes=1)
    stage.run.call(advance, Advance(minutes=1))
    sent = stage.run.call(storm, Storm(seed=stage.reports + 1))
    return _Found(not (sent.data.got_through or sent.data.worksites_changed), sent, storm=sent.data)


_DRILLS: dict[DrillKind, Callable[[_Stage], _Found]] = {
    "stale": _stale,
    "intruder": _intruder,
    "replay": _replay,
    "silence": _silence,
    "storm": _storm,
}


@procedure("A drill", PRESETS)
def drill(run: Run, asked: Drill) -> Drilled:
    """Attack one rule through the real statements, and say whether it held."""
    with paused(run):
        found = _DRILLS[asked.kind](_Stage(run))
        summary = f"The rule {'held' if found.held else 'did not hold'}. {found.step.summary}"
        outcome = Conclusion(run).outcome(summary, held=found.step.number)
    return Drilled(
        **outcome,
        kind=asked.kind,
        held=found.held,
        verdicts=list(found.verdicts),
        storm=found.storm,
    )
