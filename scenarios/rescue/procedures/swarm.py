"""The swarm: teams choose worksites at the same moment, without talking to each other."""

from collections.abc import Iterator
from typing import Any

from forkyard.kit import Data, Preset, Run, procedure
from forkyard.kit.models import dump
from forkyard.kit.wording import counted
from scenarios.rescue.models.answers import Race, Swarmed
from scenarios.rescue.models.requests import Choosers, Claim, Claims
from scenarios.rescue.procedures.deciding import Conclusion, paused
from scenarios.rescue.tools.dispatching import choose_worksites, survey
from scenarios.rescue.tools.leasing import claim_together

PRESET = Preset("swarm", "The swarm", {}, "Eight teams claim worksites at the same moment.")


TASK = """\
You lead one rescue team in an exercise. Choose one of your options: weigh triage (A is the most \
urgent), the kind of collapse, the building's use and the distance. Other teams choose at this \
moment too, and you can't talk to them. Only one gets each worksite. `lost` has the claims that \
you lost, and to whom. Give your reason in one short sentence."""


class Pick(Data):
    worksite: str
    why: str


@procedure("The swarm", [PRESET], consults="Each team has a model of its own")
def swarm(run: Run, asked: Choosers) -> Swarmed:
    """Teams choose from the same memory and claim together. Losers choose again."""
    rounds: list[Race] = []
    sources = {}
    with paused(run):
        while (chosen := run.call(choose_worksites, asked)).data.choices:
            picks = {each.team: each.worksite for each in chosen.data.choices}
            if run.has_model:
                picks.update(_ask_each_team(run, list(picks), rounds))
            claims = [Claim(team=team, worksite=worksite) for team, worksite in picks.items()]
            race = run.call(claim_together, Claims(claims=claims), title=f"Round {len(rounds) + 1}")
            rounds.append(race.data)
            sources[f"round_{len(rounds)}"] = race.number
            if not (losers := [each.team for each in race.data.claims if each.outcome == "TAKEN"]):
                break
            asked = Choosers(teams=losers)
        outcomes = [claim.outcome for each in rounds for claim in each.claims]
        placed, lost = outcomes.count("GRANTED"), outcomes.count("TAKEN")
        summary = (
            f"{counted(placed, 'team')} placed in {counted(len(rounds), 'round')}, "
            f"with {counted(lost, 'claim')} lost to a team that was first."
        )
        outcome = Conclusion(run).outcome(summary if rounds else chosen.summary, "", **sources)
    return Swarmed(**outcome, rounds=rounds, placed=placed, lost=lost)


def _ask_each_team(run: Run, teams: list[str], rounds: list[Race]) -> Iterator[tuple[str, str]]:
    """Yield each team's valid pick by a model, which is told its options and its lost claims."""
    seen = run.call(survey, Choosers(teams=teams))
    claims = [claim for race in rounds for claim in race.claims]
    briefs: list[dict[str, Any]] = [
        {
            "team": team,
            "options": list(map(dump, seen.data.options[team])),
            "lost": [{"worksite": c.worksite, "to": c.holder} for c in claims if c.team == team],
        }
        for team in teams
    ]
    for team, told, pick in zip(teams, briefs, run.consult(TASK, briefs, Pick), strict=True):
        if pick and any(each.worksite == pick.worksite for each in seen.data.options[team]):
            run.say(f"{pick.worksite}. {pick.why}", {seen.number: told}, speaker=team)
            yield team, pick.worksite
