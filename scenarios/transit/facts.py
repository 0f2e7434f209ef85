"""Describes a sandbox as facts, which diffs compare."""

from collections.abc import Iterator

from forkyard.kit import Fact, Reader
from forkyard.kit.wording import counted
from scenarios.transit.analysis.memory import MEMORY
from scenarios.transit.analysis.state import State
from scenarios.transit.models.assumptions import title_of
from scenarios.transit.queries import reads


def facts(world: Reader) -> Iterator[Fact]:
    state = State(world)
    for closure in state.closures:
        ends = " and ".join(sorted(state.name(closure[end]) for end in ("start", "end")))
        segments = counted(len(closure["segments"]), "segment")
        routes = state.signs(closure["routes"])
        how = f"{closure['service']}% of its trains" if closure["service"] else "closed"
        yield Fact(f"The {routes} between {ends}", f"{how}, {segments}")
    for leg in state.shuttles:
        ends = " and ".join(sorted(map(state.name, (leg.from_, leg.to))))
        stops = f", with {counted(len(leg.stops), 'stop')}" if leg.stops else ""
        yield Fact(
            f"A shuttle between {ends}{stops}", f"{counted(leg.buses, 'bus', 'buses')} an hour"
        )
    for route, trains in state.extra_trains.items():
        yield Fact(f"The {state.sign(route)}", f"{counted(trains, 'more train')} an hour")
    for link in state.new_links:
        ends = " and ".join(sorted(map(state.name, (link.from_, link.to))))
        yield Fact(f"A new link between {ends}", f"{counted(link.trains, 'train')} an hour")
    for name, value in state.changeable:
        yield Fact(title_of(name), f"{value:,}")
    for row in world.read(reads.STEERING):
        alerts = counted(len(row["alert_stations"]), "station")
        avoided = counted(len(row["avoid"]), "segment")
        yield Fact("Advice to riders", f"alerts at {alerts}, steering them off {avoided}")
    yield from MEMORY.facts(world)
