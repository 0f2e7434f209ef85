"""What differs from seat to seat in each exercise: the team, and the worksite."""

from random import Random
from typing import Any

from forkyard.kit import Reader, Variants
from forkyard.kit.wording import listing
from scenarios.rescue.analysis import travel
from scenarios.rescue.analysis.state import ExerciseState

Json = dict[str, Any]

LATE_MINUTES = 90
COVERED = 3


def _team_and_worksite(template: Reader, number: int) -> Json:
    state = ExerciseState(template)
    teams, worksites = sorted(state.teams), sorted(state.worksites)
    Random(0).shuffle(worksites)
    return {
        "team": teams[number % len(teams)],
        "relief": teams[(number + 1) % len(teams)],
        "worksite": worksites[number % len(worksites)],
    }


def _coverable(template: Reader, number: int) -> Json:
    """Worksites whose nearest bases have a team for each."""
    state, leads = ExerciseState(template), dict[str, str]()
    worksites = Random(number).sample(sorted(state.worksites), len(state.worksites))
    bases = sorted({team.base for team in state.teams.values()})
    for worksite in worksites:
        metres = travel.metres(template, ((base, worksite) for base in bases))
        near = (
            t.id for t in state.teams.values() if metres[t.base, worksite] == min(metres.values())
        )
        if team := next((each for each in near if each not in leads.values()), None):
            leads[worksite] = team
        if len(leads) == COVERED:
            break
    return {"leads": leads, "worksites": listing(sorted(leads))}


LEAD = Variants(
    "Lead a search",
    "Have {team} take the lead of {worksite}, and set its status to SEARCH.",
    "Pick the team on the tablet. Its reports carry the lease and epoch that it was granted.",
    _team_and_worksite,
)
LATE_MESSAGE = Variants(
    "Hear the late message",
    "Play “The late message” with {team} at {worksite}. Reassign that worksite, and when the "
    "silent team's report arrives, re-triage it for rescue.",
    "The story's options name the team and the worksite. The report has two times, and its “why” "
    "names the lease that it was written under.",
    _team_and_worksite,
)
IN_CHARGE = Variants(
    "Late, and still in charge",
    "Lateness alone fences nobody. Have {team} lead {worksite}, and have its report of survivors "
    f"arrive at least {LATE_MINUTES} minutes after it was written, and still count.",
    "Go offline on the tablet, write the report, and move the clock on. Mind the lease.",
    _team_and_worksite,
)
REFUSALS = Variants(
    "Meet every refusal",
    "Send reports of your own on {worksite} that are refused for each of the fence's four "
    "reasons. Drills don't count.",
    "A team may support a lead, and a lease runs out.",
    _team_and_worksite,
)
COVER = Variants(
    "Cover them, by the streets",
    "Give {worksites} a lead each, with no claim lost, and each from the base that is nearest to "
    "it along the streets.",
    "A worksite's card on the map says how far each base is.",
    _coverable,
)
