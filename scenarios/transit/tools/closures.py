"""Tools that close and reopen stretches."""

from forkyard.kit import Answer, NotInGraph, World, answered, write_tool
from forkyard.kit.wording import counted
from scenarios.transit.analysis import more_trains
from scenarios.transit.analysis.service import changes
from scenarios.transit.analysis.state import State
from scenarios.transit.analysis.stretch import resolve
from scenarios.transit.models.network import Closed, Closure, Reopened
from scenarios.transit.models.requests import Disruption, Reopening
from scenarios.transit.models.wording import listing
from scenarios.transit.queries import reads, writes


@write_tool("Close the stretch")
def close_stretch(world: World, stretch: Disruption) -> Answer[Closed]:
    """Close routes between two stations, or cut their service, on top of what is closed already."""
    state, service = State(world), stretch.service
    closing = resolve(state, stretch)
    newly, ends = _disrupt(world, state, closing, service)
    data = Closed(
        closure=Closure(
            id=world.read(reads.CLOSURES)[-1]["id"] if newly else None,
            routes=closing.routes,
            from_=closing.start,
            to=closing.end,
            segments=[segment for segment, _, _ in closing.segments],
            service=service,
        ),
        newly_closed=newly,
        closed_segments=[row["id"] for row in world.read(reads.CLOSED_SEGMENTS)],
    )
    first, last = ends or (state.stations[key].name for key in (closing.start, closing.end))
    what = f"the {state.signs(closing.routes)} between {first} and {last}"
    if not newly:
        how = f"at {service}% or less" if service else "closed"
        return answered(f"Nothing changed: {what} is {how} already.", data)
    done = f"Cut {what} to {service}% of its trains" if service else f"Closed {what}"
    # A one-way loop, or a feed whose directions were not joined.
    is_one_way = len({direction for _, _, direction in closing.segments}) == 1
    note = " Only one direction uses that track, and any other stays open." * is_one_way
    return answered(f"{done}: {counted(newly, 'segment')}.{note}", data)


def _disrupt(
    world: World, state: State, closing: writes.CloseParameters, service: int
) -> tuple[int, list[str]]:
    """Write the closure. Return how many segments lose service, and the ends' names if known."""
    if not (service or any(each["service"] for each in state.closures)):
        written = world.write(writes.CLOSE, closing)
        if written is None:
            return 0, []
        return written["newly_closed"], [written["first"], written["last"]]
    directions = {segment: direction for segment, _, direction in closing.segments}
    if newly := sum(state.links[segment].percent > service for segment in directions):
        closures = [(each["segments"], each["service"]) for each in state.closures]
        change = changes(state, [*closures, (directions, service)], directions)
        world.write(
            writes.DISRUPT,
            writes.DisruptParameters(**dict(closing), **dict(change), service=service),
        )
    return newly, []


@write_tool("Reopen")
def reopen(world: World, wanted: Reopening) -> Answer[Reopened]:
    """End one closure, or all. With the last, its shuttles, trains and advice to riders end too."""
    state = State(world)
    ending = [each for each in state.closure_records if wanted.closure in (None, each.id)]
    left = [each for each in state.closure_records if each not in ending]
    data = Reopened(reopened=ending, closures=left)
    if not ending:
        if wanted.closure is None:
            return answered("Nothing is closed.", data)
        numbers = listing([str(each.id) for each in left], most=12) or "none"
        raise NotInGraph(f"No closure in force has the id {wanted.closure}. In force: {numbers}.")
    served = sorted({stop for leg in state.shuttles for stop in leg.stations})
    parameters = writes.WithdrawalParameters(
        **dict(changes(state, [(each.segments, each.service) for each in left], {})),
        closures=[each.id for each in ending if each.id],
        withdrawn=None if left else served,
        trains=more_trains.changes(state, state.extra_trains if left else state.lasting_trains),
    )
    world.write(writes.REOPEN, parameters)
    names = [
        f"the {state.signs(each.routes)} between "
        f"{state.stations[each.from_].name} and {state.stations[each.to].name}"
        for each in ending
    ]
    rest = f"{counted(len(left), 'closure')} in force" if left else "the full service runs"
    ended = ", and the shuttles are withdrawn" if parameters.withdrawn else ""
    ended += ". All shuttles run on until the last is reopened" * bool(left and served)
    ended += ". The extra trains end" * bool(parameters.trains.added)
    return answered(f"Reopened {listing(names)}: {rest}{ended}.", data)
