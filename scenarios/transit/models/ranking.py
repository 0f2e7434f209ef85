"""The ranking of every section of track, by what its closure would cost."""

from pydantic import Field

from forkyard.kit import Arguments, Data
from scenarios.transit.models.network import LinkId, RouteId, StationId
from scenarios.transit.schema.dataset import DemandLabel

MAX_SECTIONS_A_FORK = 100
MAX_SECTIONS = 3000


class Section(Data):
    """The track between two neighbouring stations, with all its routes and both directions."""

    from_: StationId = Field(alias="from")
    to: StationId
    from_name: str
    to_name: str
    routes: list[RouteId]
    segments: list[LinkId]
    usual_riders: int = Field(description="Both ways, with nothing closed.")


class SectionHarm(Section):
    stranded_riders: int
    lost_rider_minutes: int


class SectionCount(Data):
    """Tool `count_sections`."""

    sections: int
    rankable: int = Field(description="How many of the busiest one run has time for.")
    shuttles: int = Field(0, description="The legs that run, and that a ranking leaves out.")


class SectionRange(Arguments):
    """Some sections, by their place in the order of usual riders."""

    skip: int = Field(0, ge=0, le=MAX_SECTIONS)
    count: int = Field(10, ge=1, le=MAX_SECTIONS_A_FORK)


class SectionHarms(Data):
    """What-if tool `try_closures`."""

    demand: DemandLabel
    hour_share: float | None
    stranded_minutes: int
    sections: list[SectionHarm]


class RankingRequest(Arguments):
    busiest: int | None = Field(
        None, ge=1, le=MAX_SECTIONS, description="Rank only this many sections. By default, all."
    )


class RankedSection(SectionHarm):
    rank: int = Field(description="1 is worst.")
    step: int = Field(description="The `try_closures` step that closed it.")


class RankingResult(Data):
    summary: str
    demand: DemandLabel
    hour_share: float | None
    stranded_minutes: int
    sections: int = Field(description="All that are open. `ranking` may have only the busiest.")
    without_shuttles: bool = Field(False, description="Some run, and are left out of every figure.")
    ranking: list[RankedSection] = Field(description="Worst first, by lost rider-minutes.")
