"""Random changes, for the property test of the log and for `bench`."""

from random import Random
from typing import get_args

from forkyard.kit import World
from scenarios.rescue.analysis.state import ExerciseState
from scenarios.rescue.models.requests import Advance, Claim, Radio, Release, Report, Speed
from scenarios.rescue.models.world import LAST_MINUTE, Status
from scenarios.rescue.tools.clock import advance, play, radio
from scenarios.rescue.tools.leasing import claim, release
from scenarios.rescue.tools.reporting import report

BUSIEST_TEAMS = 6


def random_move(world: World, random: Random) -> None:
    """Mostly send a report, as in a long log. Otherwise change a lease, a radio or the clock."""
    chance, state = random.random(), ExerciseState(world)
    team = random.choice(list(state.teams.values())[:BUSIEST_TEAMS])
    worksite = random.choice(list(state.worksites)[:BUSIEST_TEAMS])
    if chance < 0.15 and state.clock.minute < LAST_MINUTE:
        # Playing writes the server's time into the graph, which a replay must give again.
        play(world, Speed(speed=1))
        advance(world, Advance(minutes=random.randint(1, 130)))
    elif chance < 0.25:
        radio(world, Radio(team=team.id, working=not team.radio))
    elif chance < 0.3:
        release(world, Release(team=team.id))
    elif team.free and chance < 0.6:
        claim(world, Claim(team=team.id, worksite=worksite))
    else:
        held = team.lease
        said = Report(
            team=team.id,
            message=f"example-{state.stored}",
            worksite=held.worksite if held else worksite,
            lease=held and held.id,
            epoch=held and held.epoch,
            status=random.choice(get_args(Status)),
            live=random.choice((None, 0, 2)),
        )
        report(world, said)
