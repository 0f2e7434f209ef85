"""From files of buildings and streets to a district."""

import math
from collections.abc import Mapping
from pathlib import Path
from random import Random

from forkyard.kit import BadInput, Imported, Notes, Progress
from scenarios.rescue.importer import damage
from scenarios.rescue.importer.files import read_file
from scenarios.rescue.importer.ground import Ground, course_of, lay_out, no_buildings, outline_of
from scenarios.rescue.importer.network import Network
from scenarios.rescue.importer.options import Options
from scenarios.rescue.importer.report import Report
from scenarios.rescue.importer.sectors import choose_areas
from scenarios.rescue.importer.survey import BUILDINGS_FILE, STREETS_FILE, Survey
from scenarios.rescue.models.wording import NOTICE, OSM_CREDIT
from scenarios.rescue.schema.dataset import Base, District, Sector, Worksite
from scenarios.rescue.schema.story import late_message

UNTITLED = "Imported district"
OWN_CREDIT = "Buildings and streets are from imported files."


def import_district(files: Mapping[str, Path], options: Options, progress: Progress) -> Imported:
    district, report = build_district(files, options, progress)
    credit = [OSM_CREDIT if report.from_osm else None, options.credit]
    return Imported(
        content=district.packed(),
        title=district.title,
        description=f"An exercise on a map of {district.width:,} by {district.height:,} m.",
        credit=" ".join(filter(None, credit)) or OWN_CREDIT,
        notice=NOTICE,
        figures=report.figures(district),
        notes=report.all_notes(),
        presets=[late_message([site.id for site in district.worksites])],
    )


def build_district(
    files: Mapping[str, Path], options: Options, progress: Progress
) -> tuple[District, Report]:
    report = Report()
    ground = _read_ground(files, report, progress)
    progress("Placing the damage", 0.7)
    return _exercise(ground, options, report.notes), report


def _read_ground(files: Mapping[str, Path], report: Report, progress: Progress) -> Ground:
    apart = "streets" in files
    progress("Reading the buildings", 0)
    buildings = streets = Survey(BUILDINGS_FILE, report.faults, True, wants_streets=not apart)
    read_file(files["buildings"], buildings)
    if not buildings.footprints:
        raise no_buildings(report.faults)
    report.add(buildings)
    if apart:
        progress("Reading the streets", 0.3)
        streets = Survey(STREETS_FILE, report.faults, False, wants_streets=True)
        read_file(files["streets"], streets)
        if not streets.streets:
            raise BadInput(
                f"{STREETS_FILE} has no usable street. It needs lines, or ways tagged highway."
            )
        report.add(streets)
    progress("Laying out the district", 0.4)
    ground = lay_out(buildings.footprints, streets.streets, report.faults, report.notes)
    if apart and not ground.roads:
        raise BadInput(f"{STREETS_FILE} has none near the buildings. Are both files of one place?")
    return ground


def _exercise(ground: Ground, options: Options, notes: Notes) -> District:
    random = Random(options.seed)
    notes.assumed(f"Damage, sectors, triage, bases and teams are made up (seed {options.seed}).")
    network = Network.along(ground.roads, notes) if ground.roads else None
    areas = choose_areas(ground, damage.candidates(ground, network), random)
    sites = [site for area in areas for site in damage.choose_sites(area, random)]
    centres = [site.building.centre for site in sites]
    bases = damage.base_places(areas, network)
    if network is None:
        notes.assumed("There are no streets, so teams travel on straight links between places.")
        network = Network.between(centres + bases)
    if far := [m for m in network.distances(centres) if m > damage.NEAR_A_STREET]:
        notes.assumed(
            f"Worksites over {damage.NEAR_A_STREET} m from a connected street: {len(far)}, up to "
            f"{math.ceil(max(far)):,} m. Travel ends at the street."
        )
    streets, junctions = network.contracted(centres + bases)
    floors, triage = damage.floors(sites, random, notes), damage.deal_triage(sites, random)
    return District(
        title=options.title or UNTITLED,
        width=ground.width,
        height=ground.height,
        buildings=[outline_of(each.shape) for each in ground.buildings],
        damaged=damage.damaged(ground, areas, sites, random),
        roads=list(map(course_of, ground.roads)),
        streets=streets,
        sectors=[Sector(area.letter, outline_of(area.shape)) for area in areas],
        worksites=[
            Worksite(
                site.id,
                site.sector,
                *site.building.centre,
                junction=junctions[at],
                outline=outline_of(site.building.shape),
                use=site.building.use,
                floors=floors[at],
                collapse=random.choice(damage.COLLAPSES),
                triage=triage[at],
            )
            for at, site in enumerate(sites)
        ],
        bases=[
            Base(name, *place, junction)
            for name, place, junction in zip(
                damage.BASES, bases, junctions[len(sites) :], strict=True
            )
        ],
        teams=damage.teams(random),
    )
