"""The incident."""

from forkyard.kit import Answer, World, answered, write_tool
from scenarios.transit.analysis.state import State
from scenarios.transit.analysis.stretch import resolve
from scenarios.transit.analysis.wording import counted, listing
from scenarios.transit.models import Closed, Closure, Stretch
from scenarios.transit.queries import reads
from scenarios.transit.queries.writes import CLOSE


@write_tool("Close the stretch")
def close_stretch(world: World, stretch: Stretch) -> Answer[Closed]:
    """Close routes between two stations, both ways, on top of whatever is closed already."""
    state = State(world)
    closing = resolve(state, stretch)
    written = world.write(CLOSE, closing)
    segments = [segment for segment, _, _ in closing.segments]
    data = Closed(
        closure=Closure(
            routes=closing.routes, from_=closing.start, to=closing.end, segments=segments
        ),
        newly_closed=written["newly_closed"] if written else 0,
        closed_segments=[row["id"] for row in world.read(reads.CLOSED_SEGMENTS)],
    )
    if written:
        first, last = written["first"], written["last"]
    else:
        first, last = state.stations[closing.start].name, state.stations[closing.end].name
    what = f"the {listing(closing.routes)} between {first} and {last}"
    if not written:
        return answered(f"Nothing changed: {what} is closed already.", data)
    return answered(f"Closed {what}: {counted(data.newly_closed, 'segment')}.", data)
