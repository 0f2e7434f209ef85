"""Moving the clock, and losing a radio."""

from forkyard.kit import Answer, BadInput, NoArguments, Row, World, answered, write_tool
from forkyard.kit.wording import clock, counted
from scenarios.rescue.analysis.state import ExerciseState
from scenarios.rescue.analysis.timekeeping import catch_up, clock_of
from scenarios.rescue.models.answers import Heard, Ticked
from scenarios.rescue.models.changes import Playing, Ticking
from scenarios.rescue.models.requests import Advance, Radio, Speed
from scenarios.rescue.models.world import LAST_MINUTE
from scenarios.rescue.queries.clock import PLAY, RADIO, TICK, say_tick


@write_tool("Play or pause")
def play(world: World, asked: Speed) -> Answer[Ticked]:
    """Set the clock's speed. While it plays, call `tick` when `due_in_ms` has passed."""
    fell = catch_up(world)
    world.write(PLAY, Playing(speed=asked.speed))
    return _ticked(world, fell)


@write_tool("Keep time")
def tick(world: World, _: NoArguments) -> Answer[Ticked]:
    """Log the minutes that have played, and what fell due in them. Paused, it changes nothing."""
    return _ticked(world, catch_up(world))


@write_tool("Move the clock on")
def advance(world: World, asked: Advance) -> Answer[Ticked]:
    """Jump ahead. Silence and expiry fall due exactly as if the minutes had played."""
    earlier = catch_up(world)
    minute = clock_of(world).minute
    fell = world.write(TICK, Ticking(to=min(minute + asked.minutes, LAST_MINUTE), jump=True))
    if fell is None and minute == LAST_MINUTE:
        raise BadInput(f"The clock stops at {clock(LAST_MINUTE)}. Reset for a new exercise.")
    return _ticked(world, earlier, fell)


def _ticked(world: World, *ticks: Row | None) -> Answer[Ticked]:
    now = clock_of(world)
    fell = {
        kind: sorted(name for each in ticks if each for name in each[kind])
        for kind in ("amber", "red", "queued")
    }
    said = say_tick(Ticking(to=now.minute, jump=False), fell)
    return answered(said + " The exercise has ended." * now.ended, Ticked(clock=now, **fell))


@write_tool("Fail or mend a radio")
def radio(world: World, asked: Radio) -> Answer[Heard]:
    """Without a radio, a team turns amber after 60 minutes and red after 120."""
    team = ExerciseState(world).team_id(asked.team)
    catch_up(world)
    heard = set_radio(world, team, working=asked.working)
    if not asked.working:
        return answered(f"{team} has no radio.", heard)
    silence = f", after {counted(heard.silent_minutes, 'minute')}" * bool(heard.silent_minutes)
    return answered(f"{team} is in contact{silence}.", heard)


def set_radio(world: World, team: str, *, working: bool) -> Heard:
    result = world.write(RADIO, Radio(team=team, working=working))
    return Heard(team=team, radio=working, silent_minutes=result["silent_minutes"] if result else 0)
