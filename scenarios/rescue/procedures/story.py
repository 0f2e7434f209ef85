"""The late message, in two runs, because a person decides between them."""

from typing import Any

from forkyard.kit import BadInput, Run, procedure
from forkyard.kit.models import dump
from forkyard.kit.wording import clock, counted
from scenarios.rescue.analysis.state import valid_leads
from scenarios.rescue.models import requests
from scenarios.rescue.models.answers import Asked, Claimed, FollowUp, Told
from scenarios.rescue.models.world import LAST_MINUTE, Lease, Status
from scenarios.rescue.procedures.deciding import Conclusion, paused
from scenarios.rescue.schema.story import STORY_WORKSITE, story_preset
from scenarios.rescue.tools.clock import advance, radio
from scenarios.rescue.tools.explaining import why
from scenarios.rescue.tools.leasing import claim
from scenarios.rescue.tools.overview import board
from scenarios.rescue.tools.policies import compare_policies
from scenarios.rescue.tools.reporting import report, sync

# From 08:00, these make 10:30, 12:40, 13:40 and 14:10.
UNTIL_SEEN, UNTIL_ASKED, UNTIL_CLOSED, UNTIL_SYNCED = 150, 130, 60, 90
RESET_ADVICE = "Reset the sandbox to play the story from its start."


@procedure("The late message", [story_preset([STORY_WORKSITE])])
def late_message(run: Run, story: requests.Story) -> Asked:
    """A team finds survivors, and its radio fails before it can say so. Two hours on, a person
    must decide whether to reassign its worksite.
    """
    with paused(run) as minute:
        if minute + UNTIL_SEEN + UNTIL_ASKED + UNTIL_SYNCED > LAST_MINUTE:
            raise BadInput(f"Too little of the exercise is left. {RESET_ADVICE}")
        held = _start_the_search(run, story)
        seen = run.call(advance, requests.Advance(minutes=UNTIL_SEEN)).data.clock.minute
        dark = run.call(
            radio, requests.Radio(team=held.team, working=False), title="The radio fails"
        )
        found = _message(held, "RESCUE", live=story.live, place="north-east", seen=seen)
        unsent = requests.Report(**dict(found), team=held.team)
        waited = run.call(advance, requests.Advance(minutes=UNTIL_ASKED))
        end = Conclusion(run, story.relief)
        relief = next(each.relief for each in end.offers if each.worksite == held.worksite)
        rehearsed = run.call(
            compare_policies,
            requests.Sequel(reports=[unsent], relief=relief),
            title="Rehearse a late sync on three forks",
        )
    decided = waited.data.clock.minute
    team = next(each for each in end.seen.data.teams if each.id == held.team)
    assert team.lease is not None
    summary = (
        f"At {clock(decided)}, {team.id} has been silent for "
        f"{counted(decided - team.heard, 'minute')}. {held.worksite} waits for a person."
    )
    sources = {"seen": dark.number, "decided": waited.number, "policies": rehearsed.number}
    return Asked(
        **end.outcome(summary, held.worksite, **sources),
        team=team,
        lease=team.lease,
        seen=seen,
        decided=decided,
        silent_minutes=decided - team.heard,
        policies=rehearsed.data.policies,
        follow_up=FollowUp(
            procedure=late_sync.name,
            arguments=dump(requests.LateSync(report=unsent, decided=decided)),
        ),
    )


def _start_the_search(run: Run, story: requests.Story) -> Claimed:
    claimed = run.call(claim, requests.Claim(team=story.team, worksite=story.worksite))
    if claimed.data.outcome != "GRANTED":
        raise BadInput(f"{claimed.summary} {RESET_ADVICE}")
    # Sync instead of reporting, because the team's radio may have been off.
    searching = requests.Sync(team=claimed.data.team, reports=[_message(claimed.data, "SEARCH")])
    run.call(sync, searching, title="Start the search")
    return claimed.data


def _message(under: Claimed, status: Status, **said: Any) -> requests.Message:
    return requests.Message(
        message=f"{status.lower()}-{under.lease}",
        worksite=under.worksite,
        lease=under.lease,
        epoch=under.epoch,
        status=status,
        **said,
    )


@procedure("The late sync")
def late_sync(run: Run, asked: requests.LateSync) -> Told:
    """Whoever took over finds nobody and closes the worksite. Then the silent team's tablet syncs,
    under the lease that it last knew of.
    """
    late, decided = asked.report, asked.decided
    with paused(run) as minute:
        lease = valid_leads(run.call(board).data.teams).get(late.worksite)
        if lease and lease.team != late.team:
            # The clock may have moved on between the question and the reassignment.
            decided = max(decided, lease.granted)
            minute = _move_to(run, minute, decided + UNTIL_CLOSED)
            run.call(report, _closing(lease), title=f"{lease.team} finds nobody")
        _move_to(run, minute, decided + UNTIL_SYNCED)
        compared = run.call(compare_policies, requests.Sequel(reports=[late]))
        queued = requests.Message(**late.model_dump(exclude={"team"}))
        synced = run.call(
            sync, requests.Sync(team=late.team, reports=[queued]), title="The tablet syncs"
        )
        (verdict,) = synced.data.reports
        explained = run.call(why, requests.WhichReport(report=verdict.id))
        unknown = verdict.arrived - verdict.seen
        outcome = Conclusion(run).outcome(
            f"Seen at {clock(verdict.seen)}, known at {clock(verdict.arrived)}: "
            f"{counted(unknown, 'minute')} unknown. {synced.summary}",
            verdict.worksite,
            synced=synced.number,
            policies=compared.number,
            why=explained.number,
        )
    return Told(
        **outcome,
        verdict=verdict,
        seen=verdict.seen,
        decided=decided,
        synced=verdict.arrived,
        unknown_minutes=unknown,
        policies=compared.data.policies,
        why=explained.data,
    )


def _closing(lease: Lease) -> requests.Report:
    return requests.Report(
        team=lease.team,
        worksite=lease.worksite,
        lease=lease.id,
        epoch=lease.epoch,
        message=f"closed-{lease.id}",
        status="CLOSED",
        live=0,
    )


def _move_to(run: Run, minute: int, wanted: int) -> int:
    if wanted <= minute:
        return minute
    return run.call(advance, requests.Advance(minutes=wanted - minute)).data.clock.minute
