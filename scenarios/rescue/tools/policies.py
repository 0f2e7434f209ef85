"""The same late reports under three write policies, each on a fork."""

from typing import get_args

from forkyard.kit import Answer, BadInput, Fork, Reader, answered, tool
from forkyard.kit.models import dump
from scenarios.rescue.analysis import travel
from scenarios.rescue.analysis.reports import resolve_names
from scenarios.rescue.analysis.state import ExerciseState
from scenarios.rescue.models.answers import Policies, Policy, PolicyOutcome
from scenarios.rescue.models.changes import Reassigning, Reporting
from scenarios.rescue.models.requests import Sequel
from scenarios.rescue.models.wording import POLICY_NAMES
from scenarios.rescue.queries import reads
from scenarios.rescue.queries.decisions import REASSIGN
from scenarios.rescue.queries.reports import OVERWRITE, REJECT, REPORT


@tool("Compare write policies")
def compare_policies(world: Reader, asked: Sequel) -> Answer[Policies]:
    """Send reports to three forks: where the last writer wins, where a stale writer is rejected,
    and where it is fenced and its report kept. Says what became of the last report.
    """
    state = ExerciseState(world)
    reports = [resolve_names(state, each) for each in asked.reports]
    if not reports:
        return answered("There is no report to compare.", Policies(policies=[]))
    takeover = _takeover(state, asked.relief, reports[-1].worksite) if asked.relief else None
    outcomes = []
    for policy in get_args(Policy):
        with world.fork() as fork:
            if takeover:
                fork.write(REASSIGN, takeover)
            outcomes.append(_play(fork, policy, reports))
    return answered(" ".join(map(_say, outcomes)), Policies(policies=outcomes))


def _takeover(state: ExerciseState, relief: str, worksite: str) -> Reassigning | None:
    team = state.teams[state.team_id(relief, "relief")]
    if state.worksites[worksite].lead == team.id:
        return None
    if team not in state.available:
        raise BadInput(f"{team.id} can't take over: it holds a lease, or has no radio.")
    for waiting in state.queue:
        if waiting.worksite == worksite:
            (metres,) = travel.metres(state.world, [(team.at, worksite)]).values()
            return Reassigning(
                reassignment=waiting.id,
                worksite=worksite,
                relief=team.id,
                origin=team.at,
                metres=metres,
            )
    raise BadInput(f"{worksite} doesn't wait for a reassignment, so no team can take it over.")


def _play(fork: Fork, policy: Policy, reports: list[Reporting]) -> PolicyOutcome:
    took_control = False
    for report in reports:
        before = fork.read(reads.WORKSITE, id=report.worksite)
        if policy == "fence_and_keep":
            result = fork.write(REPORT, report) or {}
        else:
            rows = fork.change(OVERWRITE if policy == "overwrite" else REJECT, **dump(report))
            result = rows[0] if rows else {}
        after = fork.read(reads.WORKSITE, id=report.worksite)
        took_control |= result.get("fence") is not None and after != before
    (fate,) = fork.read(reads.FATE, id=reports[-1].id)
    return PolicyOutcome(
        policy=policy,
        **after[0],
        stale_took_control=took_control,
        kept=fate["kept"] > 0,
        person_told=fate["alerts"] > 0,
    )


def _say(outcome: PolicyOutcome) -> str:
    control = "a stale team takes control" if outcome.stale_took_control else "the fence holds"
    told = "reaches a person" if outcome.person_told else "is kept, and nobody is told"
    fate = told if outcome.kept else "is lost"
    return f"{POLICY_NAMES[outcome.policy]}: {control}; the report {fate}."
