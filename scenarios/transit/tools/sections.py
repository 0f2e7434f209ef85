"""Tools that close sections of track one at a time, to find the worst."""

from forkyard.kit import Answer, Fork, NoArguments, Reader, answered, tool, what_if
from forkyard.kit.wording import counted
from scenarios.transit.analysis.sections import harm_of_each, sections
from scenarios.transit.analysis.state import State
from scenarios.transit.models.ranking import MAX_SECTIONS, SectionCount, SectionHarms, SectionRange

# A section's work grows with stations times links. This much takes about a minute.
MAX_RANKING_WORK = 6 * 10**8


@tool("Count the sections", reusable=True)
def count_sections(world: Reader, _: NoArguments) -> Answer[SectionCount]:
    """How many sections of track are open. One lies between two stations, with all its routes."""
    state = State(world)
    count, work = len(sections(state)), len(state.stations) * len(state.links)
    rankable = min(count, MAX_RANKING_WORK // work, MAX_SECTIONS)
    data = SectionCount(sections=count, rankable=rankable, shuttles=len(state.shuttles))
    return answered(f"{counted(count, 'section')} of track can be closed.", data)


@what_if("Close sections on a fork", reusable=True)
def try_closures(fork: Fork, wanted: SectionRange) -> Answer[SectionHarms]:
    """Close each of some sections alone, busiest first, and count the riders' lost minutes."""
    state = State(fork)
    closing = sections(state)[wanted.skip : wanted.skip + wanted.count]
    data = SectionHarms(
        demand=state.demand,
        hour_share=state.hour_share,
        stranded_minutes=state.assumed.stranded_minutes,
        sections=list(harm_of_each(fork, state, closing)),
    )
    if not data.sections:
        return answered("The network has no more sections.", data)
    worst = max(data.sections, key=lambda section: section.lost_rider_minutes)
    summary = (
        f"Of {counted(len(closing), 'section')}, {worst.from_name} to {worst.to_name} costs most: "
        f"{worst.lost_rider_minutes:,} rider-minutes an hour ({data.demand} demand)."
    )
    return answered(summary, data)
