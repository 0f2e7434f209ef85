"""Ranks every section of track by what its closure would cost riders."""

from forkyard.kit import BadInput, Run, procedure
from forkyard.kit.wording import counted
from scenarios.transit.models.ranking import (
    RankedSection,
    RankingRequest,
    RankingResult,
    SectionRange,
)
from scenarios.transit.models.wording import scaled_note
from scenarios.transit.tools.sections import count_sections, try_closures

MAX_FORKS = 30
MIN_SECTIONS_A_FORK = 10


@procedure("Rank every closure")
def rank_closures(run: Run, asked: RankingRequest) -> RankingResult:
    """Close each section of track alone, with all its routes, and list the worst first."""
    found = run.call(count_sections).data
    if not (total := min(found.rankable, asked.busiest or found.rankable)):
        raise BadInput("Every section is closed already. Reopen some first.")

    def title(batch: SectionRange) -> str:
        return f"Close sections {batch.skip + 1} to {batch.skip + batch.count} of {total}"

    size, tested = max(-(-total // MAX_FORKS), MIN_SECTIONS_A_FORK), []
    for skip in range(0, total, size):
        batch = SectionRange(skip=skip, count=min(size, total - skip))
        # One fork at a time, so that other visitors' what-ifs never queue behind the whole city.
        [step] = run.what_ifs(try_closures, [batch], title=title)
        tested += [(section, step.number) for section in step.data.sections]
    tested.sort(key=lambda each: (-each[0].lost_rider_minutes, each[0].from_, each[0].to))
    worst, about = tested[0][0], step.data
    among = counted(total, "section") if total == found.sections else f"the {total:,} busiest"
    opening = "If no shuttle ran, the" if found.shuttles else "The"
    return RankingResult(
        summary=(
            f"{opening} worst of {among} is {worst.from_name} to {worst.to_name}: closing it "
            f"strands {worst.stranded_riders:,} riders an hour, and costs "
            f"{worst.lost_rider_minutes:,} rider-minutes ({about.demand} demand)."
            f"{scaled_note(about.hour_share)}"
        ),
        demand=about.demand,
        hour_share=about.hour_share,
        stranded_minutes=about.stranded_minutes,
        sections=found.sections,
        without_shuttles=bool(found.shuttles),
        ranking=[
            RankedSection(**dict(section), rank=rank, step=number)
            for rank, (section, number) in enumerate(tested, 1)
        ],
    )
