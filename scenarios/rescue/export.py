"""The exercise as GeoJSON. `before` is at its start, and a worksite's load is its teams."""

from collections import Counter
from collections.abc import Iterator

from forkyard.kit import BadInput, Dataset, Feature, NoArguments, Reader
from forkyard.kit.geography import Position
from scenarios.rescue.models.world import Board
from scenarios.rescue.schema.dataset import Corner, District, Outline
from scenarios.rescue.tools.overview import board, district


def features(world: Reader, dataset: Dataset) -> Iterator[Feature]:
    """Each sector, worksite and base, and the way of each team that holds a lease."""
    outlines = District.read(dataset.path)
    if (corner := outlines.corner) is None:
        raise BadInput(
            "This district was imported without its place on Earth. Import the same files again "
            "under its name, with the same options, and its sandboxes will have it.",
            code="no_coordinates",
        )
    before, after = board(world.template(), NoArguments()).data, district(world, NoArguments()).data
    teams_before, teams_after = _teams_by_place(before), _teams_by_place(after)
    for sector in outlines.sectors:
        yield Feature.area("sector", _positions(corner, sector.outline), name=sector.id)
    shapes = {site.id: site.outline for site in outlines.worksites}
    for was, site in zip(before.worksites, after.worksites, strict=True):
        yield Feature.area(
            "worksite",
            _positions(corner, shapes[site.id]),
            name=site.id,
            sector=site.sector,
            use=site.use,
            floors=site.floors,
            collapse=site.collapse,
            triage=site.triage,
            status_before=was.status,
            status_after=site.status,
            load_before=teams_before[site.id],
            load_after=teams_after[site.id],
            people_alive=site.live,
            lead=site.lead,
        )
    for base in outlines.bases:
        yield Feature.point(
            "base",
            corner.degrees(base.x, base.y),
            name=base.id,
            load_before=teams_before[base.id],
            load_after=teams_after[base.id],
        )
    leases = {team.id: team.lease for team in after.teams}
    for route in after.routes:
        if route.points and (lease := leases[route.team]):
            way = _positions(corner, route.points)
            yield Feature.line(
                "route", way, name=route.team, worksite=lease.worksite, metres=lease.metres
            )


def _teams_by_place(now: Board) -> Counter[str]:
    return Counter(team.at for team in now.teams)


def _positions(corner: Corner, outline: Outline) -> list[Position]:
    return list(map(corner.degrees, outline[::2], outline[1::2]))
