"""From files of buildings and streets to a district."""

import math
from collections.abc import Mapping
from pathlib import Path
from random import Random

from forkyard.kit import BadInput, Imported, Notes, Progress
from scenarios.rescue.importer import damage, projection
from scenarios.rescue.importer.files import read_file
from scenarios.rescue.importer.map_data import BUILDINGS_FILE, STREETS_FILE, MapData
from scenarios.rescue.importer.network import Network
from scenarios.rescue.importer.options import Options
from scenarios.rescue.importer.report import Report
from scenarios.rescue.importer.sectors import choose_areas
from scenarios.rescue.models.wording import NOTICE, OSM_CREDIT
from scenarios.rescue.schema.dataset import Base, District, Sector, Worksite
from scenarios.rescue.schema.story import story_preset

UNTITLED = "Imported district"
OWN_CREDIT = "Buildings and streets are from imported files."


def import_district(files: Mapping[str, Path], options: Options, progress: Progress) -> Imported:
    report = Report()
    flat_map = _read_map(files, report, progress)
    progress("Placing the damage", 0.7)
    district = _district(flat_map, options, report.notes)
    credit = [OSM_CREDIT if report.from_osm else None, options.credit]
    return Imported(
        content=district.packed(),
        title=district.title,
        description=f"An exercise on a map of {district.width:,} by {district.height:,} m.",
        credit=" ".join(filter(None, credit)) or OWN_CREDIT,
        notice=NOTICE,
        figures=report.figures(district),
        notes=report.all_notes(),
        presets=[story_preset([site.id for site in district.worksites])],
    )


def _read_map(files: Mapping[str, Path], report: Report, progress: Progress) -> projection.FlatMap:
    apart = "streets" in files
    progress("Reading the buildings", 0)
    buildings = streets = MapData(BUILDINGS_FILE, report.faults, True, wants_streets=not apart)
    read_file(files["buildings"], buildings)
    if not buildings.footprints:
        raise projection.no_buildings(report.faults)
    report.add(buildings)
    if apart:
        progress("Reading the streets", 0.3)
        streets = MapData(STREETS_FILE, report.faults, False, wants_streets=True)
        read_file(files["streets"], streets)
        if not streets.streets:
            raise BadInput(
                f"{STREETS_FILE} has no usable street. It needs lines, or ways tagged highway."
            )
        report.add(streets)
    progress("Laying out the district", 0.4)
    flat_map = projection.flatten(
        buildings.footprints, streets.streets, report.faults, report.notes
    )
    if apart and not flat_map.roads:
        raise BadInput(f"{STREETS_FILE} has none near the buildings. Are both files of one place?")
    return flat_map


def _district(flat_map: projection.FlatMap, options: Options, notes: Notes) -> District:
    random = Random(options.seed)
    notes.assumed(f"Damage, sectors, triage, bases and teams are made up (seed {options.seed}).")
    network = Network.along(flat_map.roads, notes) if flat_map.roads else None
    areas = choose_areas(flat_map, damage.candidates(flat_map, network), random)
    sites = [site for area in areas for site in damage.choose_sites(area, random)]
    centres = [site.building.centre for site in sites]
    bases = damage.base_places(areas, network)
    if network is None:
        notes.assumed("There are no streets, so teams travel on straight links between places.")
        network = Network.between(centres + bases)
    if far := [m for m in network.distances(centres) if m > damage.MAX_STREET_DISTANCE]:
        notes.assumed(
            f"Worksites over {damage.MAX_STREET_DISTANCE} m from a connected street: {len(far)}, "
            f"up to {math.ceil(max(far)):,} m. Travel ends at the street."
        )
    streets, junctions = network.contracted(centres + bases)
    floors, triage = damage.floors(sites, random, notes), damage.assign_triage(sites, random)
    return District(
        title=options.title or UNTITLED,
        corner=flat_map.corner,
        width=flat_map.width,
        height=flat_map.height,
        buildings=[projection.outline_of(each.shape) for each in flat_map.buildings],
        damaged=damage.damaged(flat_map, areas, sites, random),
        roads=list(map(projection.simplified, flat_map.roads)),
        streets=streets,
        sectors=[Sector(area.letter, projection.outline_of(area.shape)) for area in areas],
        worksites=[
            Worksite(
                site.id,
                site.sector,
                *site.building.centre,
                junction=junctions[at],
                outline=projection.outline_of(site.building.shape),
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
