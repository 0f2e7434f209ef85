"""The board and the district's map."""

from forkyard.kit import Answer, NoArguments, Reader, answered, tool
from forkyard.kit.wording import clock, counted
from scenarios.rescue.analysis import travel
from scenarios.rescue.analysis.state import ExerciseState
from scenarios.rescue.models.world import Board, Map, Picture, Route
from scenarios.rescue.queries import streets


@tool("The board")
def board(world: Reader, _: NoArguments) -> Answer[Board]:
    """The clock, every worksite and team, what waits for a person, and the latest reports."""
    now = ExerciseState(world).board
    return answered(_summary(now), now)


@tool("The district")
def district(world: Reader, _: NoArguments) -> Answer[Picture]:
    """The board, with the map and each working team's way along the streets."""
    state = ExerciseState(world)
    ways = travel.ways(world, state.trips.values())
    routes = [Route(team=team, points=ways[trip]) for team, trip in state.trips.items()]
    picture = Picture(**dict(state.board), map=_map(world), routes=routes)
    return answered(_summary(picture), picture)


def _summary(now: Board) -> str:
    working = sum(not team.free for team in now.teams)
    return (
        f"At {clock(now.clock.minute)}: {counted(working, 'team')} at work, "
        f"{counted(now.tally.reports, 'report')} kept, {counted(len(now.alerts), 'alert')} and "
        f"{counted(len(now.queue), 'reassignment')} waiting for a person."
    )


def _map(world: Reader) -> Map:
    size, *layers = world.shared(streets.STREETS).read(streets.LAYERS)
    fields = {"width": size["x"], "height": size["y"]}
    fields |= {layer["kind"]: layer["path"] for layer in layers}
    for kind in ("sectors", "worksites", "bases"):
        fields[kind] = [layer for layer in layers if layer["kind"] == kind]
    return Map(**fields)
