"""Joining, and claiming, renewing and releasing worksites."""

from collections.abc import Sequence
from typing import TypeVar

from forkyard.kit import Answer, BadInput, World, Write, answered, write_tool
from forkyard.kit.names import find
from forkyard.kit.wording import counted
from scenarios.rescue.analysis import travel
from scenarios.rescue.analysis.state import ExerciseState
from scenarios.rescue.analysis.timekeeping import catch_up
from scenarios.rescue.models.answers import Claimed, Joined, LeaseChange, Race
from scenarios.rescue.models.changes import Claiming
from scenarios.rescue.models.requests import MAX_AGENTS, Claim, Claims, Joining, Release, Renewal
from scenarios.rescue.queries.leases import CLAIM, JOIN, RELEASE, RENEW, say_change, say_claim

Change = TypeVar("Change", bound=Release)


@write_tool("Join the exercise")
def join_exercise(world: World, asked: Joining) -> Answer[Joined]:
    """Become a rescue team, fenced like any other. Claim a worksite next, and send each report
    with the lease and the epoch that the claim gave.
    """
    bases = list(dict.fromkeys(team.base for team in ExerciseState(world).teams.values()))
    base = find(asked.base or bases[0], bases, "base", "base")
    catch_up(world)
    if (result := world.write(JOIN, Joining(base=base))) is None:
        raise BadInput(f"The exercise has ended, or has its limit of {MAX_AGENTS} agents' teams.")
    joined = Joined(**result)
    return answered(f"You are {joined.team}, at {joined.base}.", joined)


@write_tool("Claim a worksite")
def claim(world: World, asked: Claim) -> Answer[Claimed]:
    """Ask for a lease, as lead or in support. A team that loses is told who holds it."""
    (claimed,) = _claim_all(world, [asked])
    ids = {"team": claimed.team, "worksite": claimed.worksite}
    return answered(say_claim(asked.model_copy(update=ids), dict(claimed)), claimed)


@write_tool("Claim at the same moment")
def claim_together(world: World, asked: Claims) -> Answer[Race]:
    """Several teams' claims, in one minute of the clock. Each worksite gets one lead."""
    claims = _claim_all(world, asked.claims)
    won = sum(each.outcome == "GRANTED" for each in claims)
    lost = [each for each in claims if each.outcome == "TAKEN"]
    example = "".join(f" {each.team} lost {each.worksite} to {each.holder}." for each in lost[:3])
    return answered(f"{won} of {counted(len(claims), 'claim')} won.{example}", Race(claims=claims))


def _claim_all(world: World, claims: Sequence[Claim]) -> list[Claimed]:
    state = ExerciseState(world)
    ids = [(state.team_id(each.team), state.worksite_id(each.worksite)) for each in claims]
    at = {team.id: team.at for team in state.teams.values()}
    metres = travel.metres(world, ((at[team], worksite) for team, worksite in ids))
    catch_up(world)
    outcomes = []
    for asked, (team, worksite) in zip(claims, ids, strict=True):
        named = {"team": team, "worksite": worksite}
        claiming = Claiming(**dict(asked) | named, metres=metres[at[team], worksite])
        result = world.write(CLAIM, claiming)
        outcomes.append(Claimed.model_validate(named | (result or {})))
    return outcomes


@write_tool("Renew a lease")
def renew(world: World, asked: Renewal) -> Answer[LeaseChange]:
    """Extend a lease that is still valid. One that has run out must be claimed again."""
    return _change(world, RENEW, asked)


@write_tool("Release a lease")
def release(world: World, asked: Release) -> Answer[LeaseChange]:
    """Give a worksite up. Reports written under that lease no longer count."""
    return _change(world, RELEASE, asked)


def _change(world: World, write: Write[Change], asked: Change) -> Answer[LeaseChange]:
    asked = asked.model_copy(update={"team": ExerciseState(world).team_id(asked.team)})
    catch_up(world)
    result = world.write(write, asked) or {}
    return answered(say_change(asked, result), LeaseChange(team=asked.team, **result))
