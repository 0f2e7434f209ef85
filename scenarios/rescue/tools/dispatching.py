"""Who should go where, by triage and by the streets."""

from forkyard.kit import Answer, Reader, answered, tool
from forkyard.kit.wording import counted, listing
from scenarios.rescue.analysis import travel
from scenarios.rescue.analysis.state import ExerciseState, unclaimed
from scenarios.rescue.models.answers import (
    BaseDistance,
    Choice,
    Choices,
    Distances,
    Offer,
    Offers,
    Option,
    Survey,
)
from scenarios.rescue.models.requests import (
    AGENT_PREFIX,
    SWARM_TEAMS,
    Choosers,
    Relief,
    WhichWorksite,
)
from scenarios.rescue.models.world import Team, Worksite

MAX_SURVEYED = 12


@tool("Choose worksites")
def choose_worksites(world: Reader, asked: Choosers) -> Answer[Choices]:
    """What each free team would choose, not knowing the others' choices: of the most urgent
    worksites with no lead, the nearest along the streets.
    """
    state = ExerciseState(world)
    teams, vacant = _choosers(state, asked), _vacant(state)
    if not (teams and vacant):
        lacking = "No team is free." if vacant else "Every worksite is closed or has a lead."
        return answered(lacking, Choices(choices=[]))
    triage = min(each.triage for each in vacant)
    urgent = [each.id for each in vacant if each.triage == triage]
    metres = travel.metres(world, ((team.at, each) for team in teams for each in urgent))
    choices = []
    for team in teams:
        way, worksite = min((metres[team.at, each], each) for each in urgent)
        choices.append(Choice(team=team.id, worksite=worksite, triage=triage, metres=way))
    chosen = sorted({each.worksite for each in choices})
    summary = f"{counted(len(teams), 'team')} would choose {listing(chosen)}, of triage {triage}."
    return answered(summary, Choices(choices=choices))


@tool("Distances to a worksite")
def distances(world: Reader, asked: WhichWorksite) -> Answer[Distances]:
    """How far each base is from a worksite, along the streets."""
    state = ExerciseState(world)
    worksite, bases = (
        state.worksite_id(asked.worksite),
        {team.base for team in state.teams.values()},
    )
    metres = travel.metres(world, ((base, worksite) for base in sorted(bases)))
    near = [BaseDistance(base=base, metres=metres[base, worksite]) for base in sorted(bases)]
    near.sort(key=lambda each: each.metres)
    summary = f"The nearest base to {worksite} is {near[0].base}, at {near[0].metres:,} m."
    return answered(summary, Distances(worksite=worksite, bases=near))


@tool("Survey the worksites")
def survey(world: Reader, asked: Choosers) -> Answer[Survey]:
    """For each free team, the twelve most urgent worksites with no lead, and how far each is."""
    state = ExerciseState(world)
    teams = _choosers(state, asked)
    urgent = sorted(_vacant(state), key=lambda w: w.triage)[:MAX_SURVEYED]
    metres = travel.metres(world, ((team.at, each.id) for team in teams for each in urgent))
    options = {
        team.id: [
            Option(**dict(each), worksite=each.id, metres=metres[team.at, each.id])
            for each in sorted(urgent, key=lambda w: (w.triage, metres[team.at, w.id]))
        ]
        for team in teams
    }
    summary = (
        f"{counted(len(urgent), 'worksite')} for {counted(len(teams), 'team')} to choose from."
    )
    return answered(summary, Survey(options=options))


def _choosers(state: ExerciseState, asked: Choosers) -> list[Team]:
    if asked.teams is None:
        # The story uses the first teams, so take the last. Agents move their own teams.
        return [each for each in state.available if not each.id.startswith(AGENT_PREFIX)][
            -SWARM_TEAMS:
        ]
    ids = dict.fromkeys(state.team_id(name, "teams") for name in asked.teams)
    return [state.teams[each] for each in ids if state.teams[each].free]


def _vacant(state: ExerciseState) -> list[Worksite]:
    return unclaimed(state.worksites.values(), state.teams.values(), state.queue)


@tool("Find relief")
def find_relief(world: Reader, asked: Relief) -> Answer[Offers]:
    """For each silent lead's worksite, the nearest free team. Only a person can send it."""
    state = ExerciseState(world)
    wanted = asked.team and state.team_id(asked.team)
    free = {team.id: team.at for team in state.available}
    metres = travel.metres(world, ((at, q.worksite) for q in state.queue for at in free.values()))
    offers = []
    for waiting in state.queue:
        ranked = ((team != wanted, metres[at, waiting.worksite], team) for team, at in free.items())
        _, way, relief = min(ranked, default=(False, None, None))
        offers.append(
            Offer(
                reassignment=waiting.id,
                worksite=waiting.worksite,
                silent=waiting.team,
                silent_minutes=state.clock.minute - waiting.silent_since,
                relief=relief,
                origin=free.pop(relief) if relief else None,
                metres=way,
            )
        )
    return answered(
        " ".join(map(say_offer, offers[:3])) or "No lead is red.", Offers(offers=offers)
    )


def say_offer(offer: Offer) -> str:
    relief = f"{offer.relief} is {offer.metres:,} m away." if offer.relief else "No team is free."
    silence = counted(offer.silent_minutes, "minute")
    return f"{offer.silent} has been silent at {offer.worksite} for {silence}. {relief}"
