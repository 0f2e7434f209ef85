"""The tools. Each docstring is the description that people and models read."""

from forkyard.kit import (
    Answer,
    Fork,
    NoArguments,
    Reader,
    World,
    answered,
    tool,
    what_if,
    write_tool,
)
from forkyard.kit.names import find

from ..models.depots import Depot, Plan, Supply, WhichDepot
from ..queries import depots as queries


@tool("Supply")
def supply(world: Reader, _: NoArguments) -> Answer[Supply]:
    """Each depot with what its shops order, and how many pallets can't be sent."""
    rows = world.read(queries.DEPOTS)
    now = Supply(depots=[Depot(**row) for row in rows], short=sum(row["short"] for row in rows))
    return answered(f"{now.short} pallets a day can't be sent.", now)


@write_tool("Close a depot")
def close_depot(world: World, asked: WhichDepot) -> Answer[WhichDepot]:
    """Its shops get nothing until another takes them over."""
    closing = WhichDepot(depot=_id_of(world, asked.depot, "depot"))
    world.write(queries.CLOSE, closing)
    return answered(f"{closing.depot} is closed.", closing)


@what_if("Try a take-over")
def try_take_over(fork: Fork, plan: Plan) -> Answer[Supply]:
    """The supply if one depot took over the shops of others."""
    closed = [_id_of(fork, name, "closed") for name in plan.closed]
    fork.write(queries.TAKE_OVER, Plan(depot=_id_of(fork, plan.depot, "depot"), closed=closed))
    return supply(fork, NoArguments())


def _id_of(world: Reader, name: str, argument: str) -> str:
    return find(name, (row["id"] for row in world.read(queries.DEPOTS)), "depot", argument)
